package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.WaitCoverage;
import dev.ringmark.analysis.spans.SlowestSpans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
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

    /** For some of its calls to other services, what the request that answered did. */
    final IdentityHashMap<Call, Evidence> served = new IdentityHashMap<>();

    /** By thread id. Empty if the trace has neither samples nor the kernel's events. */
    final Map<Long, ThreadHistory> threads = new HashMap<>(2);

    long lost;

    /** Null if the trace has none of the JVM's events for its process. */
    @Nullable
    KnownWaits knownWaits;

    /** The trace has the waits that ended from its start up to here. */
    private long coveredUpToNs;

    Evidence(Occurrence span) {
        this.span = span;
        coveredUpToNs = span.startNs();
    }

    void cover(WaitCoverage coverage) {
        coveredUpToNs =
                coverage.sinceNs() <= coveredUpToNs ? Math.max(coveredUpToNs, coverage.untilNs()) : coveredUpToNs;
    }

    boolean isCovered() {
        return coveredUpToNs >= span.endNs();
    }

    /** The kinds of wait that the JVM does not report for that call, since its thread is virtual. */
    List<String> unseenIn(Call call) {
        return knownWaits != null && isCovered() ? knownWaits.unseenOn(call.thread.id()) : List.of();
    }

    /** Whether the trace would show it if that call's thread were parked. */
    boolean showsParksOf(Call call) {
        return knownWaits != null
                && knownWaits.hasCoverage()
                && isCovered()
                && !knownWaits.unrecorded().contains("park")
                && unseenIn(call).isEmpty()
                && !call.endedElsewhere;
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
