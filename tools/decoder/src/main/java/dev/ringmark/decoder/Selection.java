package dev.ringmark.decoder;

import dev.ringmark.decoder.select.Criteria;
import dev.ringmark.decoder.select.FilterFieldCheck;
import dev.ringmark.filter.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which events a cursor stops at: those that meet every condition that is set. A loss is kept if it overlaps the times
 * and may be of a selected process, since it is unknown which events were lost.
 */
public final class Selection {
    /** A condition on an event's thread, whose id may be {@link EventCursor#UNKNOWN}. */
    public interface Threads {
        boolean test(long id, @Nullable String name);
    }

    /** A condition on an event's request id, which is two zeros outside a request. */
    public interface Requests {
        boolean test(long high, long low);
    }

    private long fromNs = Long.MIN_VALUE;
    private long toNs = Long.MAX_VALUE;
    private Predicate<String> names = name -> true;
    private Predicate<TracedProcess> processes = process -> true;
    private @Nullable Threads threads;
    private @Nullable Filter filter;
    private @Nullable Requests requests;

    /** Both times are included. What lies outside is not read, so damage there is not reported. */
    public Selection between(long firstNs, long lastNs) {
        fromNs = firstNs;
        toNs = lastNs;
        return this;
    }

    /** The predicate is called once for each definition. */
    public Selection named(Predicate<String> eventNames) {
        names = eventNames;
        return this;
    }

    /** The predicate is called once for each process. */
    public Selection ofProcesses(Predicate<TracedProcess> wanted) {
        processes = wanted;
        return this;
    }

    public Selection ofThreads(Threads wanted) {
        threads = wanted;
        return this;
    }

    /** An id of two zeros selects every request. */
    public Selection ofRequest(long high, long low) {
        requests = (high | low) == 0 ? null : (eventHigh, eventLow) -> eventHigh == high && eventLow == low;
        return this;
    }

    /** Replaces {@link #ofRequest}'s condition. */
    public Selection ofRequests(Requests wanted) {
        requests = wanted;
        return this;
    }

    /**
     * A condition such as {@code qty > 100}. A span is tested on its fields and its result together, and both of its
     * events are selected or neither. A {@link TraceFollower} cannot read ahead, so it tests a beginning without the
     * result.
     *
     * @throws IllegalArgumentException with the position and cause of a mistake in it
     */
    public Selection where(String condition) {
        filter = Filter.parse(condition);
        return this;
    }

    public long fromNs() {
        return fromNs;
    }

    public long toNs() {
        return toNs;
    }

    /** For an event that is about another thread than its writer. */
    public boolean selectsThread(TracedProcess process, long threadId, @Nullable String threadName) {
        return processes.test(process) && (threads == null || threads.test(threadId, threadName));
    }

    /** Returns a warning, with the reason, for each comparison that no event of these definitions can match. */
    public List<String> doubtsAbout(List<EventDefinition> definitions) {
        List<EventDefinition> named = new ArrayList<>(definitions);
        named.removeIf(definition -> !names.test(definition.name()));
        return filter == null || named.isEmpty() ? List.of() : FilterFieldCheck.about(filter, named);
    }

    Criteria criteria() {
        return new Criteria(fromNs, toNs, names, processes, threads, requests, filter);
    }
}
