package dev.ringmark.decoder.select;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.filter.ContextValue;
import dev.ringmark.filter.Filter;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Applies a {@link Selection} to one cursor, and caches the results that cannot change. */
public final class EventSelector {
    public static final int MAX_OPEN_SPANS = 100_000;

    private final long fromNs;
    private final long toNs;
    private final Predicate<String> names;
    private final Predicate<TracedProcess> processes;
    private final Selection.@Nullable Threads threads;
    private final Selection.@Nullable Requests requests;
    private final @Nullable Predicate<EventCursor> filter;
    private final boolean filterReadsFields;
    private final Answers byDefinition = new Answers();
    private final Answers byProcess = new Answers();

    /** The spans whose beginnings passed the filter, the oldest first. */
    private final Set<Long> openSpans = new LinkedHashSet<>();

    public EventSelector(Criteria criteria) {
        fromNs = criteria.fromNs();
        toNs = criteria.toNs();
        names = criteria.names();
        processes = criteria.processes();
        threads = criteria.threads();
        requests = criteria.requests();
        Filter condition = criteria.filter();
        filter = condition == null ? null : EventComparison.bind(condition);
        filterReadsFields = condition != null
                && condition.comparisons().stream().anyMatch(each -> ContextValue.named(each.name()) == null);
    }

    public boolean hasFilter() {
        return filter != null;
    }

    public boolean keeps(Loss loss, TracedProcess ofTrace) {
        return loss.toNs() >= fromNs
                && loss.fromNs() <= toNs
                && (ofTrace.pid() == EventCursor.UNKNOWN || selects(ofTrace));
    }

    public boolean selects(EventDefinition definition) {
        int index = definition.index();
        return byDefinition.knows(index)
                ? byDefinition.get(index)
                : byDefinition.set(index, names.test(definition.name()));
    }

    public boolean selects(TracedProcess process) {
        int index = process.index();
        return byProcess.knows(index) ? byProcess.get(index) : byProcess.set(index, processes.test(process));
    }

    public boolean selectsEventAt(EventCursor event, @Nullable SpanLookahead lookahead) {
        if (event.timeNs() < fromNs || event.timeNs() > toNs || !selects(event.definition())) {
            return false;
        }
        // The lookahead numbers its events, so it must see each one before another condition rejects it.
        if (lookahead != null && lookahead.judges(event.definition())) {
            return lookahead.selects(event) && selectsOrigin(event);
        }
        return selectsOrigin(event) && (filter == null || passes(filter, event));
    }

    private boolean selectsOrigin(EventCursor event) {
        return selects(event.process())
                && (requests == null || requests.test(event.traceIdHigh(), event.traceIdLow()))
                && (threads == null || threads.test(event.threadId(), event.threadName()));
    }

    private boolean passes(Predicate<EventCursor> condition, EventCursor event) {
        SpanPart part = filterReadsFields ? event.definition().spanPart() : null;
        if (part == SpanPart.END) {
            return openSpans.remove(event.spanId());
        }
        boolean passed = condition.test(event);
        if (passed && part == SpanPart.BEGIN && openSpans.add(event.spanId()) && openSpans.size() > MAX_OPEN_SPANS) {
            openSpans.remove(openSpans.iterator().next());
        }
        return passed;
    }

    private static final class Answers {
        private final BitSet known = new BitSet();
        private final BitSet yes = new BitSet();

        boolean knows(int index) {
            return known.get(index);
        }

        boolean get(int index) {
            return yes.get(index);
        }

        boolean set(int index, boolean answer) {
            known.set(index);
            yes.set(index, answer);
            return answer;
        }
    }
}
