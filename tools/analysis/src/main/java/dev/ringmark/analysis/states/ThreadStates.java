package dev.ringmark.analysis.states;

import dev.ringmark.analysis.events.SwitchCoverage;
import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives the times for which each thread ran, was preempted or was blocked. A state lasts from a switch to the next, as
 * far as coverage events vouch for the thread and nothing was lost. Those come later than the switches, so a second
 * cursor reads ahead for them.
 */
public final class ThreadStates {
    private static final long READ_AHEAD_NS = 60_000_000_000L;

    /** Those of one thread come in order, and do not overlap. Its state is unknown between them. */
    public record Interval(TracedProcess process, long threadId, ThreadState state, long fromNs, long toNs) {}

    /** A coverage, or with null a loss. */
    private record Notice(
            TracedProcess process,
            long sinceNs,
            long untilNs,
            @Nullable SwitchCoverage coverage) {}

    private static final class Known {
        ThreadState state = ThreadState.RUNNING;
        long sinceNs;
        long coveredUntilNs;
    }

    private static final class ProcessStates {
        final TracedProcess process;
        final Map<Long, Known> threads = new HashMap<>();
        final List<SwitchCoverage> coverages = new ArrayList<>();
        long lostUntilNs = Long.MIN_VALUE;

        ProcessStates(TracedProcess process) {
            this.process = process;
        }
    }

    private final Selection selection;
    private final EventCursor notices;
    private final Consumer<Interval> listener;
    private final PriorityQueue<Notice> waiting = new PriorityQueue<>(Comparator.comparingLong(Notice::sinceNs));
    private final Map<TracedProcess, ProcessStates> processes = new LinkedHashMap<>();
    private boolean hasNotice;

    private ThreadStates(Selection selection, EventCursor notices, Consumer<Interval> listener) {
        this.selection = selection;
        this.notices = notices;
        this.listener = listener;
        hasNotice = notices.next();
    }

    /** Takes the cursor's selection of time and threads. It reads all switches, since a state may have begun before. */
    public static void read(EventCursor source, Consumer<Interval> listener) {
        Selection selection = Objects.requireNonNullElseGet(source.selection(), Selection::new);
        try (EventCursor notices = source.reread(new Selection().named(SwitchCoverage.NAME::equals));
                EventCursor switches = source.reread(
                        new Selection().named(ThreadState.SWITCH::equals).between(Long.MIN_VALUE, selection.toNs()))) {
            new ThreadStates(selection, notices, listener).read(switches);
        }
    }

    private void read(EventCursor switches) {
        ThreadState.Reader reader = new ThreadState.Reader();
        while (switches.next()) {
            ThreadState state = switches.loss() == null ? reader.read(switches) : null;
            if (state != null
                    && switches.threadId() > 0
                    && selection.selectsThread(switches.process(), switches.threadId(), switches.threadName())) {
                applyNoticesUpTo(switches.timeNs());
                switched(statesOf(switches.process()), switches.threadId(), state, switches.timeNs());
            }
        }
        // In steps, so that no more notices wait than among the switches.
        while (hasNotice && notices.timeNs() <= selection.toNs()) {
            applyNoticesUpTo(notices.timeNs());
        }
        applyNoticesUpTo(selection.toNs());
        for (ProcessStates states : processes.values()) {
            states.threads.forEach((id, known) -> end(states, id, known, Long.MAX_VALUE));
        }
    }

    private void switched(ProcessStates states, long threadId, ThreadState state, long timeNs) {
        Known known = states.threads.get(threadId);
        if (known != null) {
            end(states, threadId, known, timeNs);
        }
        if (known == null || known.coveredUntilNs < timeNs) {
            long untilNs = Long.MIN_VALUE;
            for (SwitchCoverage coverage : states.coverages) {
                untilNs = coverage.threads().contains(threadId) ? Math.max(untilNs, coverage.untilNs()) : untilNs;
            }
            if (untilNs < timeNs || timeNs <= states.lostUntilNs) {
                states.threads.remove(threadId);
                return;
            }
            known = states.threads.computeIfAbsent(threadId, first -> new Known());
            known.coveredUntilNs = untilNs;
        }
        known.state = state;
        known.sinceNs = timeNs;
    }

    private void applyNoticesUpTo(long nowNs) {
        for (; hasNotice && notices.timeNs() - READ_AHEAD_NS <= nowNs; hasNotice = notices.next()) {
            Loss loss = notices.loss();
            SwitchCoverage coverage = loss == null ? SwitchCoverage.read(notices) : null;
            if (coverage != null) {
                waiting.add(new Notice(notices.process(), coverage.sinceNs(), coverage.untilNs(), coverage));
            } else if (loss != null && !loss.skipped()) {
                waiting.add(new Notice(notices.process(), loss.fromNs(), loss.toNs(), null));
            }
        }
        while (!waiting.isEmpty() && waiting.element().sinceNs() <= nowNs) {
            apply(waiting.remove());
        }
    }

    private void apply(Notice notice) {
        ProcessStates states = statesOf(notice.process());
        SwitchCoverage coverage = notice.coverage();
        states.coverages.removeIf(earlier -> earlier.untilNs() < notice.sinceNs());
        if (coverage == null) {
            states.lostUntilNs = Math.max(states.lostUntilNs, notice.untilNs());
        } else {
            states.coverages.add(coverage);
        }
        for (Iterator<Map.Entry<Long, Known>> all = states.threads.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<Long, Known> thread = all.next();
            Known known = thread.getValue();
            if (coverage == null || known.coveredUntilNs < notice.sinceNs()) {
                end(states, thread.getKey(), known, notice.sinceNs());
                all.remove();
            } else if (coverage.threads().contains(thread.getKey())) {
                known.coveredUntilNs = Math.max(known.coveredUntilNs, notice.untilNs());
            }
        }
    }

    private void end(ProcessStates states, long threadId, Known known, long timeNs) {
        long fromNs = Math.max(known.sinceNs, selection.fromNs());
        long toNs = Math.min(Math.min(timeNs, known.coveredUntilNs), selection.toNs());
        if (fromNs < toNs) {
            listener.accept(new Interval(states.process, threadId, known.state, fromNs, toNs));
        }
    }

    private ProcessStates statesOf(TracedProcess process) {
        return processes.computeIfAbsent(process, ProcessStates::new);
    }
}
