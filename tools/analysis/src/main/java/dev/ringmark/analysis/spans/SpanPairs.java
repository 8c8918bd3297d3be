package dev.ringmark.analysis.spans;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.SpanPart;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the beginnings of spans with their ends, in bounded memory: when full it forgets the oldest beginning, since the
 * latest explain a crash. It takes events in time order, from one cursor or from several in turn.
 *
 * @param <T> what the caller keeps of a beginning
 */
public final class SpanPairs<T> {
    public static final int MAX_IN_FLIGHT = 100_000;
    private static final int MAX_EARLY_ENDS = 1024;

    /** Is called from {@link #add}, with the cursor still at its event. */
    public interface Listener<T> {
        /**
         * Returns the state to keep until the span ends. Up to {@link #MAX_IN_FLIGHT} are kept, so it must be small.
         */
        T began(EventCursor beginning);

        /**
         * Called once for each end and each whole span, which began {@link EventCursor#spanDurationNs} before the
         * event.
         *
         * @param beginning null for a whole span, and where the beginning was lost, left out, forgotten or is yet to
         *     come
         */
        void finished(EventCursor end, @Nullable T beginning);

        /** Called in place of {@link #began} if the span has already finished, at the same time on another thread. */
        default void beganLate(EventCursor beginning) {}

        /**
         * The beginning was evicted by a later one, or replaced by one with its id. The span may still finish without
         * it.
         */
        default void forgot(T beginning) {}
    }

    private final Listener<T> listener;

    /** By id alone: 64 random bits also tell processes apart. */
    private final Beginnings<T> open = new Beginnings<>();

    /** An end on another thread may have the time of its beginning, and then be merged before it. */
    private final Set<Long> earlyEnds = new LinkedHashSet<>();

    private long forgotten;

    public SpanPairs(Listener<T> listener) {
        this.listener = listener;
    }

    /** Takes the event that the cursor is at, which must not be a loss. Does nothing unless it is part of a span. */
    public void add(EventCursor event) {
        SpanPart part = event.definition().spanPart();
        if (part == SpanPart.BEGIN) {
            begin(event);
        } else if (part != null) {
            listener.finished(event, part == SpanPart.END ? end(event.spanId()) : null);
        }
    }

    /** The spans that began and have not ended, the oldest first. */
    public List<T> inFlight() {
        return open.values();
    }

    /** How many beginnings were evicted at {@link #MAX_IN_FLIGHT}. Their spans may or may not have ended. */
    public long forgotten() {
        return forgotten;
    }

    private void begin(EventCursor event) {
        long id = event.spanId();
        if (!earlyEnds.isEmpty() && earlyEnds.remove(id)) {
            listener.beganLate(event);
            return;
        }
        T replaced = open.put(id, listener.began(event));
        if (replaced != null) {
            listener.forgot(replaced);
        } else if (open.size() > MAX_IN_FLIGHT) {
            forgotten++;
            listener.forgot(open.removeOldest());
        }
    }

    private @Nullable T end(long id) {
        T beginning = open.remove(id);
        if (beginning == null && earlyEnds.add(id) && earlyEnds.size() > MAX_EARLY_ENDS) {
            removeOldest(earlyEnds);
        }
        return beginning;
    }

    static <E> E removeOldest(Collection<E> inOrder) {
        Iterator<E> iterator = inOrder.iterator();
        E oldest = iterator.next();
        iterator.remove();
        return oldest;
    }
}
