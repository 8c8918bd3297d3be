package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.analysis.states.ThreadStates;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The states of threads over time. Where there are too many, neighbors are joined into a segment that has only each
 * state's share, except during the listed requests.
 */
final class StateSegments {
    /** The page gets shares as whole numbers up to this. */
    private static final int WHOLE = 1000;

    private static final class Segment {
        final long fromNs;
        long toNs;
        long runningNs;
        long preemptedNs;
        boolean isClosed;

        Segment(long fromNs) {
            this.fromNs = fromNs;
        }
    }

    private final Map<TracedThread.Key, List<Segment>> byThread = new LinkedHashMap<>();
    private final Set<TracedThread.Key> shown = new HashSet<>();
    private final ThreadTimes requests;
    private final int wanted;
    private final long stepNs;
    private int exactInRequests;
    private int segments;
    private boolean lacksSome;

    /** Makes about {@code wanted} segments for the whole time, and as many more in the requests. */
    StateSegments(TraceDigest digest, ThreadTimes requests, int wanted) {
        this.requests = requests;
        this.wanted = wanted;
        digest.threads.counted().forEach(counted -> shown.add(counted.thread.key()));
        double durationNs = (double) digest.lastNs - (double) digest.firstNs;
        stepNs = digest.switches <= wanted ? 0 : (long) (durationNs * shown.size() / wanted);
    }

    void add(ThreadStates.Interval interval) {
        TracedThread.Key thread = TracedThread.Key.of(interval.process(), interval.threadId());
        if (!shown.contains(thread) && !requests.has(thread)) {
            return;
        }
        long ns = interval.toNs() - interval.fromNs();
        boolean standsAlone = ns >= stepNs;
        if (!standsAlone && exactInRequests < wanted && requests.overlaps(thread, interval.fromNs(), interval.toNs())) {
            standsAlone = true;
            exactInRequests++;
        }
        List<Segment> all = byThread.computeIfAbsent(thread, first -> new ArrayList<>());
        Segment segment = all.isEmpty() ? null : all.get(all.size() - 1);
        if (segment == null || standsAlone || segment.isClosed || segment.toNs != interval.fromNs()) {
            if (segments == 3 * wanted) {
                lacksSome = true;
                return;
            }
            segments++;
            segment = new Segment(interval.fromNs());
            all.add(segment);
        }
        segment.toNs = interval.toNs();
        segment.runningNs += interval.state() == ThreadState.RUNNING ? ns : 0;
        segment.preemptedNs += interval.state() == ThreadState.PREEMPTED ? ns : 0;
        segment.isClosed = standsAlone || segment.toNs - segment.fromNs >= stepNs;
    }

    /** States that are shorter may have been joined. 0 if none were. */
    long stepNs() {
        return stepNs;
    }

    boolean lacksSome() {
        return lacksSome;
    }

    void clear() {
        lacksSome |= !byThread.isEmpty();
        byThread.clear();
    }

    /** For each segment: the time since the last one's end, its length, and the shares running and preempted. */
    void write(JsonGenerator json, TracedThread.Key thread, long originNs) throws IOException {
        json.writeArrayFieldStart("states");
        long previousNs = originNs;
        for (Segment segment : byThread.getOrDefault(thread, List.of())) {
            long ns = segment.toNs - segment.fromNs;
            json.writeNumber(segment.fromNs - previousNs);
            json.writeNumber(ns);
            long running = Math.round((double) segment.runningNs / (double) ns * WHOLE);
            json.writeNumber(running);
            json.writeNumber(Math.min(WHOLE - running, Math.round((double) segment.preemptedNs / (double) ns * WHOLE)));
            previousNs = segment.toNs;
        }
        json.writeEndArray();
    }
}
