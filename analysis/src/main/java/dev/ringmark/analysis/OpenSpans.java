package dev.ringmark.analysis;

import dev.ringmark.analysis.SpanStats.InFlight;
import dev.ringmark.decoder.EventCursor;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Pairs beginnings with ends. When full it forgets the oldest beginning, since the latest explain a crash. */
final class OpenSpans {
    private static final int MAX_EARLY_ENDS = 1024;

    /** By id alone: 64 random bits also tell processes apart. */
    private final Map<Long, InFlight> open = new LinkedHashMap<>();

    /** An end on another thread may have the time of its beginning, and then be merged before it. */
    private final Set<Long> earlyEnds = new LinkedHashSet<>();

    private long forgotten;

    void begin(EventCursor event) {
        Long id = event.spanId();
        if (earlyEnds.remove(id)) {
            return;
        }
        open.put(
                id,
                new InFlight(
                        event.definition().name(),
                        id,
                        event.timeNs(),
                        event.process(),
                        event.threadId(),
                        event.threadName(),
                        event.traceIdHigh(),
                        event.traceIdLow()));
        if (open.size() > SpanStats.MAX_IN_FLIGHT) {
            removeOldest(open.keySet());
            forgotten++;
        }
    }

    void end(Long id) {
        if (open.remove(id) == null && earlyEnds.add(id) && earlyEnds.size() > MAX_EARLY_ENDS) {
            removeOldest(earlyEnds);
        }
    }

    List<InFlight> oldestFirst() {
        return List.copyOf(open.values());
    }

    long forgotten() {
        return forgotten;
    }

    private static void removeOldest(Set<Long> ids) {
        ids.remove(ids.iterator().next());
    }
}
