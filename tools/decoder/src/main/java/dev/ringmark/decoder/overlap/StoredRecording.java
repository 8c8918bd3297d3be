package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.overlap.StoredOverlaps.TraceFilters;
import dev.ringmark.decoder.streams.RepeatFilter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of one recording's stored traces gives each event.
 *
 * <p>Among complete traces it is the one that ends first, since its clock's offset was measured closest to the event.
 * The others skip that range, mostly without decoding it. A cut has gaps, so it can claim no range: it gives what the
 * complete traces lack, and is compared with other cuts event by event. So is a trace whose recording is a guess.
 */
final class StoredRecording {
    private final RecordingCoverage earlier;
    private final List<RecordingTrace> traces = new ArrayList<>();
    private final Set<Long> firstTimesNs = new HashSet<>();

    /** By ring and clock offset, since only streams with the same offset are merged in the order of stored times. */
    private final Map<List<Long>, RingWatermark> watermarks = new HashMap<>();

    private boolean mayRepeat;
    private boolean hasGuesses;
    private boolean assigned;
    private @Nullable RecordingLosses losses;

    StoredRecording(@Nullable RecordingCoverage earlier) {
        this.earlier = earlier == null ? new RecordingCoverage() : earlier;
        mayRepeat = earlier != null;
    }

    void add(RecordingTrace trace, long firstNs) {
        Provenance added = trace.provenance;
        mayRepeat |= !firstTimesNs.add(firstNs) && firstNs != Long.MAX_VALUE;
        mayRepeat |= !traces.isEmpty() && !areSiblingChunks(traces.get(0).provenance, added);
        hasGuesses |= added.recording == null;
        traces.add(trace);
    }

    @Nullable
    TraceFilters filtersOf(RecordingTrace trace) {
        if (!mayRepeat) {
            return null;
        }
        assignRanges();
        return new Filters(trace);
    }

    /** What the traces add to the earlier coverage. */
    RecordingCoverage coverage() {
        RecordingCoverage added = new RecordingCoverage();
        List<LossRange> stated = new ArrayList<>();
        for (RecordingTrace trace : traces) {
            added.clockKeys.add(trace.provenance.clockKey());
            if (trace.provenance.complete) {
                for (EventRange range : trace.ranges().values()) {
                    range.without(earlier.events.overlapping(range)).forEach(added.events::add);
                }
            }
            TraceSurvey survey = trace.survey();
            if (survey != null) {
                survey.losses().stream()
                        .filter(loss -> !RecordingLosses.isOverwriteIn(trace.provenance, loss))
                        .forEach(stated::add);
            }
        }
        RecordingLosses again = new RecordingLosses(earlier, losses().overwrites);
        stated.sort(Comparator.comparingLong(LossRange::toCycles));
        for (LossRange loss : stated) {
            LossRange fresh = again.admit(loss);
            if (fresh != null) {
                added.losses.add(fresh);
            }
        }
        added.snapshots.addAll(again.overwrites.added());
        return added;
    }

    private static boolean areSiblingChunks(Provenance one, Provenance other) {
        return one.namedAsChunk
                && other.namedAsChunk
                && one.identity.uuid().equals(other.identity.uuid())
                && one.parent().equals(other.parent());
    }

    private void assignRanges() {
        if (assigned) {
            return;
        }
        assigned = true;
        EventRanges held = earlier.events.copy();
        List<RecordingTrace> inOrder = new ArrayList<>(traces);
        inOrder.sort(Comparator.comparing((RecordingTrace trace) -> !trace.isTrusted())
                .thenComparingLong(RecordingTrace::lastCycles));
        for (RecordingTrace trace : inOrder) {
            EventRanges others = trace.provenance.recording == null ? earlier.events : held;
            trace.ranges().forEach((stream, range) -> trace.repeated.put(stream, others.overlapping(range)));
            if (trace.isTrusted()) {
                trace.ranges().values().forEach(held::add);
            }
        }
    }

    private RecordingLosses losses() {
        if (losses != null) {
            return losses;
        }
        OverwriteCounter overwrites = new OverwriteCounter(earlier);
        for (RecordingTrace trace : traces) {
            if (trace.provenance.mayBeSnapshot()) {
                overwrites.add(trace.provenance.directory, trace::survey);
            }
        }
        losses = new RecordingLosses(earlier, overwrites);
        return losses;
    }

    private final class Filters implements TraceFilters {
        private final RecordingTrace trace;

        Filters(RecordingTrace trace) {
            this.trace = trace;
        }

        @Override
        public long repeatsUntilNs(int stream) {
            EventRange own = trace.ranges().get(stream);
            List<EventRange> repeated = trace.repeated.getOrDefault(stream, List.of());
            return own == null || repeated.isEmpty() || !startsWith(own, repeated.get(0))
                    ? Long.MIN_VALUE
                    : repeated.get(0).last().cycles() + trace.provenance.identity.offsetNs();
        }

        private boolean startsWith(EventRange own, EventRange repeated) {
            return own.first().threads().stream()
                    .allMatch(thread -> repeated.holds(own.first().cycles(), thread));
        }

        @Override
        public RepeatFilter of(int stream) {
            EventRange own = trace.ranges().get(stream);
            RingWatermark watermark = own == null || (trace.isTrusted() && !hasGuesses)
                    ? null
                    : watermarks.computeIfAbsent(
                            List.of(own.ring(), trace.provenance.identity.offsetNs()),
                            first -> new RingWatermark(Long.MIN_VALUE, null));
            return new Filter(
                    trace.provenance, new RangeScan(trace.repeated.getOrDefault(stream, List.of())), watermark);
        }
    }

    private final class Filter implements RepeatFilter {
        private final Provenance trace;
        private final RangeScan repeated;
        private final @Nullable RingWatermark watermark;

        Filter(Provenance trace, RangeScan repeated, @Nullable RingWatermark watermark) {
            this.trace = trace;
            this.repeated = repeated;
            this.watermark = watermark;
        }

        @Override
        public boolean admits(long cycles, long threadId) {
            return !repeated.holds(cycles, threadId) && (watermark == null || watermark.admits(this, cycles, threadId));
        }

        @Override
        public boolean admitsRest() {
            return watermark == null && repeated.isPastAll();
        }

        @Override
        public @Nullable Loss admit(Loss loss) {
            return losses().admit(loss, trace, trace.identity.offsetNs());
        }
    }
}
