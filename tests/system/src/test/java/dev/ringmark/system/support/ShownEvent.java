package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.fail;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of babeltrace2's text.
 *
 * @param threadName null unless this event carries it
 * @param traceId 32 hex digits, or null if the event has no request id or one of all zeros
 * @param stack null if the event has none
 */
record ShownEvent(
        long timeNs,
        String name,
        long pid,
        long tid,
        String threadName,
        String traceId,
        String stack,
        List<Shown.Field> fields) {
    private static final Pattern HEAD = Pattern.compile(
            "\\[(\\d+)\\.(\\d{9})] \\S*:\\((\\d+)\\) (.*?): \\{ cpu_id = -?\\d+ }, \\{ vtid = (\\d+) }, "
                    + "(?:\\{(?: thread_name = " + ShownParser.QUOTED + ",?)?"
                    + "(?: trace_id_high = 0x(\\w+), trace_id_low = 0x(\\w+),?)?" + "(?: stack = " + ShownParser.QUOTED
                    + ")? }, )?",
            Pattern.DOTALL);

    static ShownEvent parse(String line) {
        Matcher head = HEAD.matcher(line);
        if (!head.lookingAt()) {
            fail("babeltrace2 printed a line that is no event: %s", line);
        }
        return new ShownEvent(
                Long.parseLong(head.group(1) + head.group(2)),
                head.group(4),
                Long.parseLong(head.group(3)),
                Long.parseLong(head.group(5)),
                head.group(6) == null ? null : ShownParser.unescape(head.group(6)),
                head.group(7) == null ? null : traceIdOf(head.group(7), head.group(8)),
                head.group(9) == null ? null : ShownParser.unescape(head.group(9)),
                new ShownParser(line, head.end()).lastStructure());
    }

    private static String traceIdOf(String high, String low) {
        return high.equals("0") && low.equals("0")
                ? null
                : "%016x%016x".formatted(Long.parseUnsignedLong(high, 16), Long.parseUnsignedLong(low, 16));
    }
}
