package dev.ringmark.analysis.report;

import dev.ringmark.decoder.EventCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Counts by thread, and remembers the latest rows of each: only at its end does a span turn out to be slow. Threads
 * past the limit share their counts. When memory runs short, threads are evicted, those inside a span last.
 */
final class ThreadActivity {
    static final int HISTORY_ROWS = 500;

    /** What came just before a slow span often explains it. */
    private static final int LEAD_IN_ROWS = 10;

    private static final int STATE_BYTES = 300;

    /** A thread with counts of its own. */
    static final class Counted {
        final TimeGrid.Series events;
        TracedThread thread;

        private Counted(TracedThread thread, TimeGrid.Series events) {
            this.thread = thread;
            this.events = events;
        }
    }

    /**
     * The rows of a span's thread up to its end, the latest first.
     *
     * @param whole whether they reach back to its beginning
     */
    record Inside(List<Row> rows, boolean whole) {}

    static final class State {
        TracedThread thread;
        private final @Nullable Counted counted;
        private final ArrayDeque<Row> history = new ArrayDeque<>(2);
        private long forgottenUpToNs;
        private long bytes = STATE_BYTES;
        private int openSpans;

        private State(TracedThread thread, @Nullable Counted counted, long forgottenUpToNs) {
            this.thread = thread;
            this.counted = counted;
            this.forgottenUpToNs = forgottenUpToNs;
        }
    }

    private final TimeGrid grid;
    private final Limits limits;
    private final Map<TracedThread.Key, Counted> counted = new LinkedHashMap<>();
    private final Map<TracedThread.Key, State> recent = new LinkedHashMap<>(16, 0.75f, true);
    private final TimeGrid.Series others;
    private @Nullable State latest;
    private long bytes;
    private long forgottenUpToNs = Long.MIN_VALUE;

    ThreadActivity(TimeGrid grid, Limits limits) {
        this.grid = grid;
        this.limits = limits;
        others = grid.newSeries();
    }

    /** Counts the event, and returns its thread. */
    State count(EventCursor event) {
        State state = find(event, event.threadId(), event.threadName());
        (state.counted == null ? others : state.counted.events).add(event.timeNs());
        return state;
    }

    /** A thread that the event is about. It does not count there, since it was written at another time. */
    State find(EventCursor event, long id, @Nullable String fullName) {
        if (bytes > limits.historyBytes()) {
            forget(false);
            forget(true);
        }
        int cpu = id == EventCursor.UNKNOWN ? event.cpu() : (int) EventCursor.UNKNOWN;
        State state = latest;
        if (state == null || !state.thread.key().is(event.process(), id, cpu)) {
            state = find(new TracedThread.Key(event.process(), id, cpu));
            latest = state;
        }
        String name = fullName == null ? null : Texts.cut(fullName, TracedThread.NAME_CHARS);
        if (!Objects.equals(name, state.thread.name())) {
            state.thread = new TracedThread(state.thread.key(), name);
            if (state.counted != null && name != null) {
                state.counted.thread = state.thread;
            }
        }
        return state;
    }

    /** Returns how many were open on the thread before. */
    int spanBegan(State state) {
        return state.openSpans++;
    }

    /** Returns the thread that began the span, which may be another than the one that ends it. */
    State spanEnded(Row beginning, State ending) {
        TracedThread.Key key = beginning.thread().key();
        State state = key.equals(ending.thread.key()) ? ending : find(key);
        state.openSpans = Math.max(0, state.openSpans - 1);
        return state;
    }

    void remember(State state, Row row) {
        state.history.addFirst(row);
        long more = row.bytes();
        if (state.history.size() > HISTORY_ROWS) {
            Row oldest = state.history.removeLast();
            state.forgottenUpToNs = oldest.endNs();
            more -= oldest.bytes();
        }
        state.bytes += more;
        bytes += more;
    }

    Inside inside(State state, Row span, int maxRows) {
        List<Row> rows = new ArrayList<>();
        int before = 0;
        for (Row row : state.history) {
            before += row.endNs() < span.startNs() ? 1 : 0;
            if (rows.size() == maxRows || before > LEAD_IN_ROWS) {
                return new Inside(rows, before > 0 && state.forgottenUpToNs < span.startNs());
            }
            rows.add(row);
        }
        return new Inside(rows, state.forgottenUpToNs < span.startNs());
    }

    /** Frees memory for writing the page. */
    void forgetHistories() {
        recent.clear();
        latest = null;
    }

    Collection<Counted> counted() {
        return counted.values();
    }

    TimeGrid.Series others() {
        return others;
    }

    private State find(TracedThread.Key key) {
        State state = recent.get(key);
        if (state == null) {
            TracedThread thread = new TracedThread(key, null);
            if (counted.size() < limits.threads()) {
                counted.computeIfAbsent(key, unused -> new Counted(thread, grid.newSeries()));
            }
            state = new State(thread, counted.get(key), forgottenUpToNs);
            recent.put(key, state);
            bytes += state.bytes;
        }
        return state;
    }

    /** Evicts the least recently seen threads until half of the budget is free, which keeps eviction rare. */
    private void forget(boolean evenInsideSpans) {
        long enough = limits.historyBytes() / 4 * (evenInsideSpans ? 3 : 2);
        for (Iterator<State> states = recent.values().iterator(); bytes > enough && states.hasNext(); ) {
            State state = states.next();
            if (evenInsideSpans || state.openSpans == 0) {
                states.remove();
                bytes -= state.bytes;
                Row last = state.history.peekFirst();
                forgottenUpToNs = Math.max(forgottenUpToNs, last == null ? state.forgottenUpToNs : last.endNs());
            }
        }
        latest = null;
    }
}
