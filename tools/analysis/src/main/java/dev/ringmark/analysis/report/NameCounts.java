package dev.ringmark.analysis.report;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.SupportEvents;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.samples.DurationRanks;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.analysis.stats.DurationHistogram;
import dev.ringmark.decoder.EventDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts events by their name, and times spans by their operation. The names past the limit share one last entry. */
final class NameCounts {
    private static final int HISTOGRAMS = 1000;
    private static final int FINE_HISTOGRAMS = 32;
    private static final int SLOWEST = 3;

    /** Their series must be well below the grid's cells, with 122 for each at most. */
    private static final int OVER_TIME = 300;

    private static final int OVER_TIME_CELLS = 60_000;

    /** Four of {@link Latencies}' bins are one over time. */
    static final int COARSE_BIN_SHIFT = 2;

    final TimeGrid latencyGrid = new TimeGrid(OVER_TIME_CELLS);

    static final class Name {
        final int index;
        final String text;
        final TimeGrid.Series events;
        long thresholdNs;

        /** Whether it is a JVM event, whose durations are those of pauses or waits, not of spans. */
        boolean isJvms;

        boolean isUnlisted;

        private final Map<String, Timed> operations = new HashMap<>(2);

        private Name(int index, String text, TimeGrid.Series events) {
            this.index = index;
            this.text = text;
            this.events = events;
        }
    }

    /** The spans of one operation. */
    static final class Timed {
        final int index;
        final Name name;
        final String label;
        long open;

        @Nullable
        Latencies latencies;

        /** For each coarse bin of durations, when its spans ended. Empty past the limit. */
        TimeGrid.@Nullable Series[] overTime = {};

        /** Without their values. */
        final SlowestSpans<Row> slowest = new SlowestSpans<>(SLOWEST);

        final DurationRanks ranks = new DurationRanks();

        private Timed(int index, Name name, String label) {
            this.index = index;
            this.name = name;
            this.label = label;
        }
    }

    private final TimeGrid grid;
    private final int maxNames;
    private final List<Name> all = new ArrayList<>();
    private final List<Timed> operations = new ArrayList<>();
    private final Map<String, Name> byText = new HashMap<>();
    private final ByIndex<EventDefinition, Name> byDefinition = new ByIndex<>(this::learn);
    private final boolean ranksSpans;
    private int timed;

    NameCounts(TimeGrid grid, int maxNames, boolean ranksSpans) {
        this.ranksSpans = ranksSpans;
        this.grid = grid;
        this.maxNames = maxNames;
    }

    Name of(EventDefinition definition) {
        return byDefinition.get(definition.index(), definition);
    }

    /** Takes an empty label for spans that name no operation. */
    Timed operation(Name name, String label) {
        Timed known = name.operations.get(label);
        if (known == null) {
            known = new Timed(operations.size(), name, label);
            name.operations.put(label, known);
            operations.add(known);
        }
        return known;
    }

    /** Null if no span of it was seen. */
    @Nullable
    Timed known(EventDefinition definition, String label) {
        return of(definition).operations.get(label);
    }

    /** Whether such events are only counted. They have no rows, since other views show what they say. */
    static boolean isUnlisted(EventDefinition definition) {
        return SupportEvents.includes(definition)
                || (definition.spanPart() == null && Sample.Kind.of(definition.name()) != null);
    }

    /** Takes one that ended, or an event of the JVM's. */
    void addSpan(Name name, Row span) {
        Timed operation = operation(name, span.operation());
        long durationNs = span.durationNs();
        if (operation.latencies == null) {
            operation.latencies = new Latencies(
                    timed < FINE_HISTOGRAMS
                            ? DurationHistogram.fine()
                            : timed < HISTOGRAMS ? DurationHistogram.small() : null);
            if (timed++ < OVER_TIME && !name.isJvms) {
                operation.overTime = new TimeGrid.Series[Latencies.BINS >> COARSE_BIN_SHIFT];
            }
        }
        operation.latencies.add(durationNs, span.failure() != null);
        if (operation.slowest.mayKeep(durationNs)) {
            operation.slowest.offer(span.withoutValues());
        }
        if (ranksSpans) {
            operation.ranks.add(durationNs);
        }
        int bin = Latencies.binOf(durationNs) >> COARSE_BIN_SHIFT;
        if (bin < operation.overTime.length) {
            TimeGrid.Series ends = operation.overTime[bin];
            ends = ends == null ? latencyGrid.newSeries() : ends;
            operation.overTime[bin] = ends;
            ends.add(span.endNs());
        }
    }

    List<Timed> operations() {
        return operations;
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
        name.isUnlisted |= name.index < maxNames && isUnlisted(definition);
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
