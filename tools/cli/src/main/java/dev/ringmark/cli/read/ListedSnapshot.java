package dev.ringmark.cli.read;

import dev.ringmark.analysis.ChronicleMapper;
import dev.ringmark.analysis.explain.EndedSpans;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FoundSnapshot;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TimeRange;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.SnapshotCause;
import dev.ringmark.format.SnapshotCause.FiredTrigger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot, with what its streams add to its metadata.
 *
 * @param events from its first to its last; null if it has none
 * @param operation of the span that triggered it; null if it does not hold that span
 */
record ListedSnapshot(
        FoundSnapshot found,
        @Nullable TimeRange events,
        @Nullable Operation operation) {
    /** Reads only the ends of the streams, and the time of the triggering span. */
    static ListedSnapshot read(FoundSnapshot found, Consumer<Damage> damage) throws TraceException {
        try (EventCursor cursor = EventCursor.open(List.of(found.directory()), damage, new ChronicleMapper())) {
            TimeRange events = cursor.timeRange();
            FiredTrigger trigger = found.trigger();
            return new ListedSnapshot(
                    found, events, trigger != null && trigger.isSpan() ? operationOf(trigger, cursor) : null);
        }
    }

    /** When it was asked for. For one of release 1.0.0, the time of its last event, if it has any. */
    OptionalLong timeNs() {
        SnapshotCause cause = found.cause();
        if (cause != null && cause.trigger() != null) {
            return OptionalLong.of(cause.timeNs());
        } else if (events != null) {
            // The cause's time is a heartbeat, which events may have followed.
            return OptionalLong.of(cause == null ? events.toNs() : Math.max(events.toNs(), cause.timeNs()));
        }
        return cause == null ? OptionalLong.empty() : OptionalLong.of(cause.timeNs());
    }

    private static @Nullable Operation operationOf(FiredTrigger trigger, EventCursor cursor) {
        cursor.select(new Selection()
                .named(trigger.event()::equals)
                .between(trigger.timeNs() - trigger.durationNs(), trigger.timeNs()));
        List<Operation> found = new ArrayList<>(1);
        EndedSpans spans = new EndedSpans(cursor, List.of(), span -> {
            if (span.end.spanId() == trigger.spanId()) {
                found.add(span.operation);
            }
        });
        while (found.isEmpty() && cursor.next()) {
            if (cursor.loss() == null) {
                spans.add(cursor);
            }
        }
        return found.isEmpty() ? null : found.get(0);
    }
}
