package dev.ringmark.decoder.select;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.filter.Filter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Filters the spans whose result fields the filter reads. Whether a beginning is selected depends on its end, so a
 * second cursor reads the same streams, as far ahead as the next decision needs. Both cursors number the events of each
 * stream file in the same way, which matches each decision to its event.
 */
public final class SpanLookahead {
    /** A beginning or an end that waits for the other event of its span. */
    private record Half(boolean isEnd, long bits, boolean selectedAlone, SpanDecisions decisions, long number) {
        void decide(boolean selected) {
            decisions.decide(number, selected);
        }
    }

    private final SpanCondition condition;
    private final EventCursor ahead;
    private final Function<EventCursor, Path> streamFile;
    private final long fromNs;
    private final long toNs;

    // By the indexes of definitions.
    private final BitSet judged;
    private final BitSet readEnds;

    private final Map<Path, SpanDecisions> byFile = new HashMap<>();

    /** By span id, the oldest first. */
    private final Map<Long, Half> waiting = new LinkedHashMap<>();

    /** An end may be merged before a beginning of the same time, so one without a beginning waits until time moves. */
    private final List<Long> earlyEnds = new ArrayList<>();

    private long nowNs;

    private SpanLookahead(
            SpanCondition condition,
            Criteria criteria,
            EventCursor ahead,
            Function<EventCursor, Path> streamFile,
            BitSet judged,
            BitSet readEnds) {
        this.condition = condition;
        this.ahead = ahead;
        this.streamFile = streamFile;
        this.judged = judged;
        this.readEnds = readEnds;
        fromNs = criteria.fromNs();
        toNs = criteria.toNs();
    }

    /** Null if no selected span needs it. */
    public static @Nullable SpanLookahead of(
            Criteria criteria,
            EventCursor cursor,
            Supplier<EventCursor> reopen,
            Function<EventCursor, Path> streamFile) {
        Filter filter = criteria.filter();
        if (filter == null) {
            return null;
        }
        SpanCondition condition = new SpanCondition(filter);
        Set<String> names = new HashSet<>();
        BitSet readEnds = new BitSet();
        for (EventDefinition definition : cursor.definitions()) {
            if (condition.readsResultOf(definition) && cursor.selects(definition)) {
                names.add(definition.name());
                readEnds.set(definition.index());
            }
        }
        BitSet judged = new BitSet();
        for (EventDefinition definition : cursor.definitions()) {
            boolean isHalf = definition.spanPart() == SpanPart.BEGIN || definition.spanPart() == SpanPart.END;
            judged.set(definition.index(), isHalf && names.contains(definition.name()));
        }
        return names.isEmpty()
                ? null
                : new SpanLookahead(condition, criteria, reopen.get(), streamFile, judged, readEnds);
    }

    boolean judges(EventDefinition definition) {
        return judged.get(definition.index());
    }

    /** Must be called once for each event that it {@link #judges} within the selected times. */
    boolean selects(EventCursor event) {
        SpanDecisions decisions = decisionsOf(event);
        while (!decisions.isNextDecided() && ahead.next()) {
            if (ahead.loss() == null) {
                read();
            }
        }
        if (!decisions.isNextDecided()) {
            waiting.values().forEach(SpanLookahead::decideAlone);
            waiting.clear();
        }
        // There is no decision if the file was deleted between the two cursors' reads.
        return decisions.isNextDecided() ? decisions.takeNext() : holdsAlone(event, condition.compare(event));
    }

    public void close() {
        ahead.close();
    }

    private void read() {
        if (ahead.timeNs() != nowNs) {
            nowNs = ahead.timeNs();
            decideEarlyEnds();
        }
        if (nowNs < fromNs || !judges(ahead.definition())) {
            return;
        }
        long id = ahead.spanId();
        Half other = waiting.remove(id);
        if (other == null && nowNs > toNs) {
            return;
        }
        SpanDecisions decisions = decisionsOf(ahead);
        long bits = condition.compare(ahead);
        boolean isEnd = ahead.definition().spanPart() == SpanPart.END;
        Half half = new Half(isEnd, bits, holdsAlone(ahead, bits), decisions, decisions.add());
        if (other != null && other.isEnd() != isEnd) {
            boolean selected = isEnd ? condition.holds(other.bits(), bits) : condition.holds(bits, other.bits());
            other.decide(selected);
            half.decide(selected);
            return;
        }
        // Only a damaged trace has two beginnings or two ends with one id.
        decideAlone(other);
        await(id, half);
    }

    private void await(long id, Half half) {
        waiting.put(id, half);
        if (waiting.size() > EventSelector.MAX_OPEN_SPANS) {
            decideAlone(waiting.remove(waiting.keySet().iterator().next()));
        }
        if (half.isEnd()) {
            earlyEnds.add(id);
        }
        if (earlyEnds.size() > EventSelector.MAX_OPEN_SPANS) {
            decideEarlyEnds();
        }
    }

    private void decideEarlyEnds() {
        for (int i = 0; i < earlyEnds.size(); i++) {
            decideAlone(waiting.remove(earlyEnds.get(i)));
        }
        earlyEnds.clear();
    }

    private static void decideAlone(@Nullable Half half) {
        if (half != null) {
            half.decide(half.selectedAlone());
        }
    }

    /** An end without its beginning is selected only for its result. */
    private boolean holdsAlone(EventCursor event, long bits) {
        EventDefinition definition = event.definition();
        return (definition.spanPart() == SpanPart.BEGIN || readEnds.get(definition.index())) && condition.holds(bits);
    }

    private SpanDecisions decisionsOf(EventCursor event) {
        return byFile.computeIfAbsent(streamFile.apply(event), first -> new SpanDecisions());
    }
}
