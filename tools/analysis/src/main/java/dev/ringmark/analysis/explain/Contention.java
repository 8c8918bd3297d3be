package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.analysis.spans.SpanName;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.TracedProcess;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the other threads did during one wait for a monitor. JFR names the thread that had the monitor last, which in a
 * queue is just the waiter before, so the owners are followed back to one that did not wait for it.
 */
final class Contention {
    private static final int MAX_THREADS = 10_000;

    private static final class Activity {
        @Nullable
        String span;

        long spanNs = Long.MAX_VALUE;

        @Nullable
        JvmEvent wait;

        long waitNs;
    }

    private final JvmEvent blocked;
    private final ThreadIdentity process;
    private final long fromNs;
    private final long toNs;
    private final Map<Long, Activity> byThread = new HashMap<>();

    Contention(JvmEvent blocked, TracedProcess process) {
        this.blocked = blocked;
        this.process = ThreadIdentity.of(process);
        fromNs = blocked.startNs();
        toNs = blocked.endNs();
    }

    /** The third pass. */
    static void investigate(List<Contention> all, EventCursor cursor) {
        cursor.select(new Selection()
                .between(all.stream().mapToLong(one -> one.fromNs).min().orElse(0), Long.MAX_VALUE));
        long shortestNs =
                all.stream().mapToLong(one -> one.toNs - one.fromNs).min().orElse(0);
        JvmEvent.Reader jvm = new JvmEvent.Reader();
        while (cursor.next()) {
            if (cursor.loss() != null) {
                continue;
            }
            JvmEvent reported = jvm.read(cursor);
            SpanPart part = cursor.definition().spanPart();
            if (reported != null || (part != null && cursor.spanDurationNs() >= shortestNs / 2)) {
                ThreadIdentity process = ThreadIdentity.of(cursor.process());
                all.stream().filter(one -> one.process.equals(process)).forEach(one -> one.add(cursor, reported));
            }
        }
    }

    /** Null if nothing is known beyond the name that the wait has. */
    Explanation.@Nullable Owner owner() {
        long id = blocked.ownerId();
        String name = blocked.ownerName();
        Set<Long> seen = new HashSet<>(Set.of(blocked.threadId()));
        Activity activity = byThread.get(id);
        while (activity != null
                && activity.wait != null
                && isInQueue(activity.wait)
                && seen.add(id)
                && !seen.contains(activity.wait.ownerId())) {
            id = activity.wait.ownerId();
            name = activity.wait.ownerName();
            activity = byThread.get(id);
        }
        if (activity == null) {
            return id == blocked.ownerId() ? null : new Explanation.Owner(Labels.thread(id, name), id, null, null, 0);
        }
        return new Explanation.Owner(Labels.thread(id, name), id, activity.span, activity.wait, activity.waitNs);
    }

    private boolean isInQueue(JvmEvent wait) {
        return wait.name().equals(JvmEvent.MONITOR_ENTER)
                && wait.subject().equals(blocked.subject())
                && wait.ownerId() != EventCursor.UNKNOWN;
    }

    /** Only what fills half of the wait or more can be its reason. */
    private void add(EventCursor event, @Nullable JvmEvent reported) {
        long startNs = reported == null ? event.timeNs() - event.spanDurationNs() : reported.startNs();
        long endNs = reported == null ? event.timeNs() : reported.endNs();
        long overlapNs = Math.min(toNs, endNs) - Math.max(fromNs, startNs);
        long thread = reported == null ? event.threadId() : reported.threadId();
        if (overlapNs < (toNs - fromNs) / 2 || thread == EventCursor.UNKNOWN || byThread.size() == MAX_THREADS) {
            return;
        }
        Activity activity = byThread.computeIfAbsent(thread, first -> new Activity());
        if (reported != null && overlapNs > activity.waitNs) {
            activity.wait = reported;
            activity.waitNs = overlapNs;
        } else if (reported == null && endNs - startNs < activity.spanNs) {
            activity.span = SpanName.of(event.definition()).text();
            activity.spanNs = endNs - startNs;
        }
    }
}
