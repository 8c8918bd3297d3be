package dev.ringmark.analysis.report;

import dev.ringmark.decoder.EventDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts by the name of the event. The names past the limit share one last entry. */
final class Names {
    private static final int FINE_HISTOGRAMS = 32;

    static final class Name {
        final int index;
        final String text;
        final TimeGrid.Series events;
        long thresholdNs;
        long open;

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
    private @Nullable Name[] byDefinition = new Name[0];
    private int histograms;

    Names(TimeGrid grid, int maxNames) {
        this.grid = grid;
        this.maxNames = maxNames;
    }

    Name of(EventDefinition definition) {
        int index = definition.index();
        if (index >= byDefinition.length) {
            byDefinition = Arrays.copyOf(byDefinition, 2 * index + 1);
        }
        Name name = byDefinition[index];
        if (name == null) {
            name = find(definition.name());
            name.thresholdNs = Math.max(name.thresholdNs, definition.thresholdNs());
            byDefinition[index] = name;
        }
        return name;
    }

    void addSpan(Name name, long durationNs, boolean failed) {
        if (name.latencies == null) {
            name.latencies = new Latencies(histograms++ < FINE_HISTOGRAMS);
        }
        name.latencies.add(durationNs, failed);
    }

    List<Name> all() {
        return all;
    }

    boolean overflowed() {
        return all.size() > maxNames;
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
