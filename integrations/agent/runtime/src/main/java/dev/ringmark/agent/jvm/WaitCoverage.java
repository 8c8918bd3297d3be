package dev.ringmark.agent.jvm;

import dev.ringmark.Tracepoint;
import dev.ringmark.options.JvmOptions.Kind;
import dev.ringmark.recorder.source.SourceTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/**
 * Says after each JFR flush which waits the trace now has, so that a reader can tell "did not wait" from "not seen". It
 * is repeated because a snapshot or a chunk may lack the recording's start, and JFR may stop or drop events.
 */
final class WaitCoverage {
    /** Comes before the shutdown hooks, of which JFR's own stops the recording before a last clock reading. */
    private static final String SHUTDOWN = "jdk.Shutdown";

    private static final int JDK = Runtime.version().feature();
    private static final boolean HAS_VIRTUAL_THREADS = JDK >= 19;

    /** JFR misses a wait for which a virtual thread unmounts inside the JVM. From JDK 24 on, monitors do (JEP 491). */
    private static final String UNSEEN_ON_VIRTUAL = JDK >= 24 ? "monitor,park" : "park";

    /**
     * The trace has each wait that ended in this time and reached its kind's threshold, which is null for a kind that
     * is not recorded. The last two are null in a JVM without virtual threads.
     */
    record Covered(
            Instant since,
            Instant until,
            @Nullable Duration monitor,
            @Nullable Duration park,
            @Nullable Duration sleep,
            @Nullable Duration socket,
            @Nullable Duration file,
            @Nullable String unseen_on_virtual,
            @Nullable String platform_tids) {}

    private final WaitEvents waits;
    private final SourceTarget target;
    private final @Nullable Tracepoint<Covered> event;
    private final @Nullable PlatformThreads threads;
    private final List<String> needs = new ArrayList<>();
    private @Nullable Instant shutdown;
    private @Nullable Instant untilByJfr;
    private long sinceNs;
    private long untilNs;
    private long readingsSeen;
    private long readingsTaken;
    private boolean hasGap;

    WaitCoverage(WaitEvents waits, SourceTarget target) {
        this.waits = waits;
        this.target = target;
        event = waits.isEmpty()
                ? null
                : JvmTracepoints.define(target, "wait_coverage", Covered.class, "Which waits the trace has for a time");
        threads = event != null && HAS_VIRTUAL_THREADS ? new PlatformThreads() : null;
        if (event != null) {
            needs.add(SHUTDOWN);
        }
        if (threads != null) {
            needs.addAll(PlatformThreads.EVENTS);
        }
    }

    /** The JFR events for {@link #accept}. */
    List<String> needs() {
        return needs;
    }

    void accept(RecordedEvent needed) {
        if (needed.getEventType().getName().equals(SHUTDOWN)) {
            shutdown = needed.getStartTime();
        } else if (threads != null) {
            threads.accept(needed);
        }
    }

    /** Once JFR is running. */
    void begin(long nowNs) {
        sinceNs = nowNs;
        untilNs = nowNs;
        if (threads != null) {
            threads.reset();
        }
    }

    /** JFR has delivered this {@link ClockReading}, and so the waits that ended before it. */
    void reach(RecordedEvent reading) {
        readingsSeen++;
        readingsTaken = Math.max(readingsTaken, reading.getLong("number") + 1);
        if (reading.getLong("nanoTime") - untilNs > 0) {
            untilNs = reading.getLong("nanoTime");
            untilByJfr = reading.getEndTime();
        }
    }

    /** Events were lost, so nothing is claimed up to the next report. */
    void interrupt() {
        hasGap = true;
    }

    /** After the waits of a flush have been written. */
    void report() {
        if (shutdown != null && untilByJfr != null && shutdown.isAfter(untilByJfr)) {
            untilNs += Duration.between(untilByJfr, shutdown).toNanos();
            untilByJfr = shutdown;
        }
        if (event == null || untilNs == sinceNs) {
            return;
        }
        if (hasGap || readingsSeen < readingsTaken) {
            if (threads != null) {
                threads.reset();
            }
        } else if (threads == null) {
            event.emit(covered(null, null));
        } else {
            for (String ids : threads.takeIds()) {
                event.emit(covered(UNSEEN_ON_VIRTUAL, ids));
            }
        }
        sinceNs = untilNs;
        readingsSeen = readingsTaken;
        hasGap = false;
    }

    private Covered covered(@Nullable String unseenOnVirtual, @Nullable String platformIds) {
        return new Covered(
                Instant.ofEpochSecond(0, sinceNs + target.epochOffsetNs()),
                Instant.ofEpochSecond(0, untilNs + target.epochOffsetNs()),
                waits.thresholdOf(Kind.MONITOR),
                waits.thresholdOf(Kind.PARK),
                waits.thresholdOf(Kind.SLEEP),
                waits.thresholdOf(Kind.SOCKET),
                waits.thresholdOf(Kind.FILE),
                unseenOnVirtual,
                platformIds);
    }
}
