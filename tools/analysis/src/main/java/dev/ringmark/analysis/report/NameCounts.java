package dev.ringmark.analysis.report;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.stats.DurationHistogram;
import dev.ringmark.decoder.EventDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts by the name of the event. The names past the limit share one last entry. */
final class NameCounts {
    private static final int HISTOGRAMS = 1000;
    private static final int FINE_HISTOGRAMS = 32;

    static final class Name {
        final int index;
        final String text;
        final TimeGrid.Series events;
        long thresholdNs;
        long open;

        /** Whether it is a JVM event, whose durations are those of pauses or waits, not of spans. */
        boolean isJvms;

        @Nullable
        Latencies latencies;

        private Name(int index, String text, TimeGrid.Series events) {
            this.index = index;
            this.text = text;
            this.events = events;
        }
    }

    private final TimeGrid grid;
    private final int maxNames;
    private final List<Name> all = new ArrayList<>();
    private final Map<String, Name> byText = new HashMap<>();
    private final ByIndex<EventDefinition, Name> byDefinition = new ByIndex<>(this::learn);
    private int timed;

    NameCounts(TimeGrid grid, int maxNames) {
        this.grid = grid;
        this.maxNames = maxNames;
    }

    Name of(EventDefinition definition) {
        return byDefinition.get(definition.index(), definition);
    }

    void addSpan(Name name, long durationNs, boolean failed) {
        if (name.latencies == null) {
            name.latencies = new Latencies(
                    timed < FINE_HISTOGRAMS
                            ? DurationHistogram.fine()
                            : timed < HISTOGRAMS ? DurationHistogram.small() : null);
            timed++;
        }
        name.latencies.add(durationNs, failed);
    }

    List<Name> all() {
        return all;
    }

    boolean overflowed() {
        return all.size() > maxNames;
    }

    private Name learn(EventDefinition definition) {
        Name name = find(definition.name());
        name.isJvms |= name.index < maxNames && JvmEvent.Role.of(definition) != JvmEvent.Role.NONE;
        name.thresholdNs = Math.max(name.thresholdNs, definition.thresholdNs());
        return name;
    }

    private Name find(String text) {
        Name name = byText.get(text);
        if (name == null && all.size() < maxNames) {
            name = add(text);
            byText.put(text, name);
        }
        return name != null ? name : overflowed() ? all.get(maxNames) : add("(other names)");
    }

    private Name add(String text) {
        Name name = new Name(all.size(), text, grid.newSeries());
        all.add(name);
        return name;
    }
}
