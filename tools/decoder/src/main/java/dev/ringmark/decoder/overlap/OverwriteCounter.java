package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.files.StreamFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out which of a flight recorder's overwritten events are in no snapshot. A snapshot's events and its count of
 * overwritten ones add up to all that was written. What that sum has grown by since the snapshot before is either a new
 * event in this one, or lost.
 */
final class OverwriteCounter {
    /**
     * A snapshot that has been counted. It accounts for the overwritten events after {@code overwrittenBefore}.
     *
     * @param completeFromCycles nothing later was overwritten
     */
    record Counted(long overwrittenBefore, long overwritten, long written, long completeFromCycles, long lastCycles) {
        Counted joined(Counted other) {
            return new Counted(
                    Math.min(overwrittenBefore, other.overwrittenBefore),
                    Math.max(overwritten, other.overwritten),
                    Math.max(written, other.written),
                    Math.max(completeFromCycles, other.completeFromCycles),
                    Math.max(lastCycles, other.lastCycles));
        }
    }

    /** Its survey is null if it can no longer be read. */
    private record Waiting(Path directory, Supplier<@Nullable TraceSurvey> survey) {}

    private record Snapshot(Waiting source, @Nullable LossRange stated, long bytes) {
        long overwritten() {
            return stated == null ? 0 : stated.events();
        }
    }

    private static final Counted NONE = new Counted(0, 0, 0, Long.MIN_VALUE, Long.MIN_VALUE);

    private final EventRanges held;
    private final NavigableMap<Long, Counted> byOverwritten = new TreeMap<>();
    private final List<Waiting> waiting = new ArrayList<>();
    private final List<Counted> added = new ArrayList<>();
    private final Map<Path, LossRange> lostByDirectory = new HashMap<>();

    OverwriteCounter(RecordingCoverage earlier) {
        held = earlier.events.copy();
        earlier.snapshots.forEach(this::note);
    }

    /** It is read only when a count is needed. */
    void add(Path directory, Supplier<@Nullable TraceSurvey> survey) {
        waiting.add(new Waiting(directory, survey));
    }

    /** The overwritten events that this snapshot is the first to lack, or null if there are none. */
    @Nullable
    LossRange takeLossOf(Path directory) {
        countWaiting();
        return lostByDirectory.remove(directory);
    }

    /** Whether the snapshots account for all that was overwritten up to that time. */
    boolean accountsFor(long cycles) {
        countWaiting();
        return !byOverwritten.isEmpty() && byOverwritten.lastEntry().getValue().completeFromCycles() >= cycles;
    }

    /** The snapshots that were added here. */
    List<Counted> added() {
        countWaiting();
        return added;
    }

    /** Bounds the memory, for a caller that gets snapshots in order. It also drops those that wait. */
    void keepLatest() {
        waiting.clear();
        added.clear();
        held.keepLatest();
        Counted all = byOverwritten.values().stream().reduce(NONE, Counted::joined);
        byOverwritten.clear();
        note(all);
    }

    void countWaiting() {
        List<Snapshot> snapshots = new ArrayList<>();
        for (Waiting source : waiting) {
            TraceSurvey survey = source.survey().get();
            if (survey != null) {
                LossRange stated = survey.losses().stream()
                        .filter(LossRange::isOverwrite)
                        .reduce(LossRange::joined)
                        .orElse(null);
                snapshots.add(new Snapshot(source, stated, survey.bytes()));
            }
        }
        waiting.clear();
        // Of those between which nothing was overwritten, the largest holds the others.
        snapshots.sort(Comparator.comparingLong(Snapshot::overwritten).thenComparingLong(each -> -each.bytes()));
        for (int i = 0; i < snapshots.size(); i++) {
            if (i == 0 || snapshots.get(i).overwritten() > snapshots.get(i - 1).overwritten()) {
                count(snapshots.get(i));
            }
        }
    }

    private void count(Snapshot snapshot) {
        TraceSurvey survey = snapshot.source().survey().get();
        if (survey == null) {
            return;
        }
        long events = 0;
        long repeated = 0;
        long lastCycles = Long.MIN_VALUE;
        for (StreamFile file : survey.streams()) {
            EventRange range = survey.rangeOf(file);
            if (range != null) {
                TraceSurvey.Count count = survey.count(file, held.overlapping(range));
                events += count.events();
                repeated += count.held();
                lastCycles = Math.max(lastCycles, range.last().cycles());
                held.add(range);
            }
        }
        long overwritten = snapshot.overwritten();
        LossRange stated = snapshot.stated();
        Counted before = before(overwritten);
        long lost = Math.min(overwritten + repeated - before.written(), overwritten - before.overwritten());
        if (stated != null && lost > 0) {
            // What was written before the earlier snapshot is in that one, or in its count.
            long fromCycles = Math.max(stated.fromCycles(), Math.min(before.lastCycles(), stated.toCycles() - 1));
            lostByDirectory.put(
                    snapshot.source().directory(), new LossRange(stated.cause(), fromCycles, stated.toCycles(), lost));
        }
        if (before.overwritten() > overwritten) {
            return;
        }
        Counted counted = new Counted(
                before.overwritten(),
                overwritten,
                overwritten + events,
                stated == null ? Long.MIN_VALUE : stated.toCycles(),
                lastCycles);
        added.add(counted);
        note(counted);
    }

    /** The snapshot that already accounts for that many overwritten events, or else the one before. */
    private Counted before(long overwritten) {
        Map.Entry<Long, Counted> later = byOverwritten.ceilingEntry(overwritten);
        Map.Entry<Long, Counted> found = later != null && later.getValue().overwrittenBefore() < overwritten
                ? later
                : byOverwritten.lowerEntry(overwritten);
        return found == null ? NONE : found.getValue();
    }

    private void note(Counted counted) {
        byOverwritten.merge(counted.overwritten(), counted, Counted::joined);
    }
}
