package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The events of a directory of traces, in time order, and its losses and skips by cause. */
public record Trace(List<Event> events, Map<String, Long> losses, Map<String, Long> skips) {
    public Totals totals() {
        return new Totals(events.size(), losses, skips);
    }

    public List<String> names() {
        return events.stream().map(Event::name).toList();
    }

    public List<Event> named(String name) {
        return events.stream().filter(event -> event.name().equals(name)).toList();
    }

    public Event only(String name) {
        assertThat(named(name)).as("the events named %s", name).hasSize(1);
        return named(name).get(0);
    }

    /** One field of every event. */
    public List<Object> column(String field) {
        return events.stream().map(event -> event.fields().get(field)).toList();
    }

    public Map<String, List<Event>> byThread() {
        return events.stream().collect(Collectors.groupingBy(Event::thread));
    }

    /** Checks that the field {@code n} counts up from {@code first}, with no gap and no repeat. */
    public static void assertCountsUp(List<Event> events, long first) {
        for (int i = 0; i < events.size(); i++) {
            if (events.get(i).number("n") != first + i) {
                fail("expected n = %d, but found %s", first + i, events.get(i));
            }
        }
    }
}
