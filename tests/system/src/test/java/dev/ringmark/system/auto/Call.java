package dev.ringmark.system.auto;

import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A span with both of its events joined.
 *
 * @param fields those of its result too
 */
record Call(
        String name,
        String traceId,
        String thread,
        long startNs,
        long durationNs,
        String failure,
        Map<String, Object> fields) {
    /** Those that ended, in the order of their beginnings. */
    static List<Call> named(Trace trace, String name) {
        Map<String, Event> begun = new HashMap<>();
        List<Call> calls = new ArrayList<>();
        for (Event event : trace.named(name)) {
            Event beginning = begun.computeIfAbsent(event.span().id(), first -> event);
            if (!event.phase().equals("begin")) {
                Map<String, Object> fields = new LinkedHashMap<>(beginning.fields());
                fields.putAll(event.fields());
                long durationNs = event.span().durationNs();
                calls.add(new Call(
                        name,
                        beginning.traceId(),
                        beginning.thread(),
                        event.timeNs() - durationNs,
                        durationNs,
                        event.span().failure(),
                        fields));
            }
        }
        calls.sort(Comparator.comparingLong(Call::startNs));
        return calls;
    }

    /** The values of those fields, with spaces between. */
    String text(String... names) {
        return Stream.of(names).map(field -> String.valueOf(fields.get(field))).collect(Collectors.joining(" "));
    }
}
