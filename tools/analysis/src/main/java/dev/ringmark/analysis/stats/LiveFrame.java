package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.decoder.TracedProcess;
import java.util.List;

/**
 * What {@link LiveStats} has to show at the end of one interval. Each list has the busiest first.
 *
 * @param missing by cause, and valid until the next events are read
 * @param missedPackets those that the reader was too slow for, whose events are in no count
 * @param cutEvents the events of groups that were dropped
 */
record LiveFrame(
        long timeNs,
        long intervalNs,
        Count events,
        Count lost,
        Count skipped,
        MissingEvents missing,
        long missedPackets,
        List<EventRow> byEvent,
        List<ProcessRow> byProcess,
        SpanStats spans,
        Breakdown breakdown,
        List<Groups.Row> groups,
        long cutEvents) {
    /** The count so far, and that of the interval. Ordered busiest first. */
    record Count(long total, long recent) implements Comparable<Count> {
        static final Count NONE = new Count(0, 0);

        Count grownTo(long later) {
            return new Count(later, later - total);
        }

        @Override
        public int compareTo(Count other) {
            return recent != other.recent ? Long.compare(other.recent, recent) : Long.compare(other.total, total);
        }
    }

    record EventRow(String name, Count events) {}

    record ProcessRow(TracedProcess process, Count events, Count lost, Count skipped) {}

    /** Per second, rounded to a tenth. */
    double rate(Count count) {
        return intervalNs <= 0 ? 0 : Math.rint(count.recent() * 1e10 / intervalNs) / 10;
    }
}
