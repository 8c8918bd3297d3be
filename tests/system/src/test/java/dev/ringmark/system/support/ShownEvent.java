package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of babeltrace2's text.
 *
 * @param threadName null unless this event carries it
 */
record ShownEvent(long timeNs, String name, long pid, long tid, String threadName, List<Value> values) {
    private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
    private static final Pattern HEAD = Pattern.compile(
            "\\[(\\d+)\\.(\\d{9})] \\S*:\\((\\d+)\\) (.*?): \\{ cpu_id = -?\\d+ }, \\{ vtid = (\\d+) }, "
                    + "(?:\\{ thread_name = " + QUOTED + " }, )?\\{",
            Pattern.DOTALL);
    private static final Pattern FIELD =
            Pattern.compile(",? (\\w+) = (?:" + QUOTED + "|\\( \"(\\w+)\" : container = \\d \\)|([^, ]+))");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|(.))");
    private static final String ESCAPE_LETTERS = "abefnrtv";
    private static final String ESCAPED_CONTROLS = "\007\b\033\f\n\r\t\013";

    /**
     * A field as it was shown, without quotes and escapes.
     *
     * @param textBytes the stored length of text, and negative for any other value
     */
    record Value(String name, String shown, int textBytes) {}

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
                head.group(6) == null ? null : unescape(head.group(6)),
                valuesOf(line, head.end()));
    }

    private static List<Value> valuesOf(String line, int start) {
        List<Value> values = new ArrayList<>();
        Matcher field = FIELD.matcher(line);
        for (int at = start; field.region(at, line.length()).lookingAt(); at = field.end()) {
            if (field.group(2) != null) {
                // The field before text is its length, and no value of the event.
                int bytes = Integer.parseInt(values.remove(values.size() - 1).shown());
                values.add(new Value(field.group(1), unescape(field.group(2)), bytes));
            } else {
                values.add(new Value(field.group(1), field.group(field.group(3) != null ? 3 : 4), -1));
            }
        }
        return values;
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            if (escape.group(1) != null) {
                return Character.toString(Integer.parseInt(escape.group(1), 16));
            }
            int letter = ESCAPE_LETTERS.indexOf(escape.group(2));
            return letter < 0
                    ? Matcher.quoteReplacement(escape.group(2))
                    : ESCAPED_CONTROLS.substring(letter, letter + 1);
        });
    }
}
