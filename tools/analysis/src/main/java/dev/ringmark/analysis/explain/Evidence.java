package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.spans.SlowestSpans;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the trace holds about the time of one span. Where that is too much, the shortest calls and waits are left out. */
final class Evidence {
    private static final int EVENT_BYTES = 200;

    final Occurrence span;
    final SlowestSpans<Call> calls = new SlowestSpans<>(Integer.MAX_VALUE, Long.MAX_VALUE, call -> call.bytes);
    final SlowestSpans<JvmEvent> reported = new SlowestSpans<>(Integer.MAX_VALUE, Long.MAX_VALUE, event -> EVENT_BYTES);

    /** Those that never ended. */
    final List<Call> open = new ArrayList<>();

    /** The span itself. Null if its trace was deleted since the first pass. */
    @Nullable
    Call root;

    long lost;

    Evidence(Occurrence span) {
        this.span = span;
    }

    boolean overlaps(long fromNs, long toNs) {
        return fromNs < span.endNs() && toNs >= span.startNs();
    }

    long bytes() {
        return calls.bytes() + reported.bytes();
    }

    void shrink() {
        (calls.bytes() >= reported.bytes() ? calls : reported).halveBytes();
    }
}
