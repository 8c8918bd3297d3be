package dev.ringmark.system.sched;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks a trace's scheduler events against its spans. */
record Switches(Trace trace) {
    List<Event> all() {
        return trace.named("sched:switch");
    }

    List<Event> coverage() {
        return trace.named("sched:coverage");
    }

    /** The ends of the spans of that name, or the whole spans. */
    List<Event> spans(String name) {
        return trace.named(name).stream()
                .filter(event -> !event.phase().equals("begin"))
                .toList();
    }

    /** There are that many such spans. Each is covered, and its thread left its CPU in that state and came back. */
    void assertEachSpanHas(String name, int count, String state) {
        assertThat(spans(name)).hasSize(count);
        for (Event span : spans(name)) {
            long beginNs = span.timeNs() - span.span().durationNs();
            List<Event> inside = all().stream()
                    .filter(event -> event.tid() == span.tid())
                    .filter(event -> event.timeNs() >= beginNs && event.timeNs() <= span.timeNs())
                    .toList();
            assertThat(inside)
                    .as("the switches in %s", span)
                    .anyMatch(event -> stateOf(event).equals(state));
            assertThat(inside).map(Event::thread).containsOnly(span.thread());
            assertThat(stateOf(inside.get(0))).isNotEqualTo("running");
            assertThat(stateOf(inside.get(inside.size() - 1))).isEqualTo("running");
            long coveredNs = beginNs;
            for (Event window : coverage()) {
                if (lists(window, span.tid()) && window.instantNs("since") <= coveredNs) {
                    coveredNs = Math.max(coveredNs, window.instantNs("until"));
                }
            }
            assertThat(coveredNs).as("the coverage of %s", span).isGreaterThanOrEqualTo(span.timeNs());
        }
    }

    /** No switch is missing or repeated: each thread gets and leaves a CPU in turn, and leaves the one that it got. */
    void assertAlternate() {
        Map<Long, Event> previous = new HashMap<>();
        for (Event event : all()) {
            Event before = previous.put(event.number("kernel_tid"), event);
            if (before != null) {
                boolean wasRunning = stateOf(before).equals("running");
                assertThat(stateOf(event).equals("running") != wasRunning
                                && (!wasRunning || event.number("cpu") == before.number("cpu")))
                        .as("%s follows %s", event, before)
                        .isTrue();
            }
        }
    }

    long gapsInCoverage() {
        List<Event> windows = coverage();
        long gaps = 0;
        for (int i = 1; i < windows.size(); i++) {
            gaps += windows.get(i).instantNs("since") == windows.get(i - 1).instantNs("until") ? 0 : 1;
        }
        return gaps;
    }

    static boolean lists(Event coverage, long tid) {
        return Stream.of(((String) coverage.fields().get("tids")).split(","))
                .map(range -> range.split("-", -1))
                .anyMatch(ends -> Long.parseLong(ends[0]) <= tid && tid <= Long.parseLong(ends[ends.length - 1]));
    }

    private static String stateOf(Event event) {
        return (String) event.fields().get("state");
    }
}
