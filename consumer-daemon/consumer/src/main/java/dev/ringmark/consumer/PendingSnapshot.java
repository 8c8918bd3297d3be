package dev.ringmark.consumer;

import dev.ringmark.format.SnapshotCause;
import dev.ringmark.format.SnapshotCause.FiredTrigger;
import dev.ringmark.format.SnapshotCause.Reason;
import dev.ringmark.os.Parking;
import dev.ringmark.ring.KernelReading;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.SavedPackets;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that waits for the service's state dump, and for the events that reach the rings late, as the JVM's do.
 * Those take about a second, so it first saves what the rings hold. It is polled, so that one thread can take several
 * at once. Not thread-safe.
 */
public final class PendingSnapshot {
    public static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(5);

    /** Two ticks of the service plus a quick callback. Short, since the oldest events are overwritten meanwhile. */
    private static final long STATE_DUMP_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(200);

    /** For a heartbeat, and then for the late events. JFR flushes once a second. */
    private static final long LATE_WAIT_NS = TimeUnit.SECONDS.toNanos(5);

    /** A consumer that is running takes some tens of milliseconds. */
    private static final long KERNEL_WAIT_NS = TimeUnit.SECONDS.toNanos(3);

    /** Bounds the size: each may add as much as the rings hold. */
    private static final int MAX_SAVES = 3;

    private static final long UNKNOWN = Long.MAX_VALUE;

    final SavedPackets saved = new SavedPackets();

    private final FlightRecorder recorder;
    private final RingFile rings;
    private final Reason reason;
    private final @Nullable FiredTrigger trigger;
    private final boolean waitsForService;
    private boolean hasBegun;
    private long begunNs;
    private long stateDump;
    private long kernelFlush;
    private long heartbeatNs;

    /** The time of the snapshot on the service's clock: that of its first heartbeat afterwards. */
    private long wantedUntilNs = UNKNOWN;

    private long lateWaitFromNs;
    private long savedAtNs;
    private int saves;
    private boolean isDone;
    private @Nullable Summary summary;
    private @Nullable IOException failure;

    PendingSnapshot(
            FlightRecorder recorder,
            RingFile rings,
            Reason reason,
            @Nullable FiredTrigger trigger,
            boolean waitsForService) {
        this.reason = reason;
        this.trigger = trigger;
        this.recorder = recorder;
        this.rings = rings;
        this.waitsForService = waitsForService;
    }

    /**
     * Returns once each has its {@link #result}. Those that wait for late events do so together. The others take turns,
     * so that each state dump comes just before its copy.
     */
    public static void takeAll(List<PendingSnapshot> snapshots) {
        List<PendingSnapshot> together = new ArrayList<>();
        Queue<PendingSnapshot> inTurn = new ArrayDeque<>();
        for (PendingSnapshot snapshot : snapshots) {
            (snapshot.hasLateEvents() ? together : inTurn).add(snapshot);
        }
        try {
            while (!together.isEmpty() || !inTurn.isEmpty()) {
                together.removeIf(PendingSnapshot::advance);
                if (!inTurn.isEmpty() && inTurn.element().advance()) {
                    inTurn.remove();
                } else if (!together.isEmpty() || !inTurn.isEmpty()) {
                    Parking.pause(POLL_NS);
                }
            }
        } finally {
            together.forEach(snapshot -> snapshot.saved.close());
        }
    }

    /** The summary names the snapshot's own directory. */
    public Summary result() throws IOException {
        if (failure != null) {
            throw failure;
        }
        return Objects.requireNonNull(summary, "the snapshot has not been taken");
    }

    /** Without a trigger's event, the service's heartbeat gives the time. */
    SnapshotCause cause() {
        long askedNs = hasBegun ? heartbeatNs : rings.heartbeatNs();
        return new SnapshotCause(reason, trigger == null ? askedNs : trigger.timeNs(), trigger);
    }

    /** Does the next step if it is due, and returns whether there is a {@link #result}. */
    boolean advance() {
        if (isDone) {
            return true;
        }
        try {
            recorder.checkRunning();
            begin();
            if (awaitsLateEvents() || awaitsStateDump() || awaitsKernelEvents()) {
                return false;
            }
            summary = recorder.saveSnapshot(saved, cause());
        } catch (IOException e) {
            failure = e;
        }
        isDone = true;
        saved.close();
        return true;
    }

    private void begin() throws IOException {
        if (!hasBegun) {
            hasBegun = true;
            begunNs = System.nanoTime();
            lateWaitFromNs = begunNs;
            heartbeatNs = rings.heartbeatNs();
            stateDump = isServiceRunning() && rings.hasStateDumps()
                    ? rings.stateDumps().request()
                    : 0;
            kernelFlush = hasKernelReader() ? rings.kernelFlushes().request() : 0;
        }
    }

    /** A consumer that was killed leaves its state in the rings, but not its lock. */
    private boolean hasKernelReader() throws IOException {
        return rings.kernelReading() == KernelReading.READING
                && recorder.recording().directory().isClaimed();
    }

    private boolean awaitsKernelEvents() {
        return kernelFlush != 0
                && !rings.kernelFlushes().isServed(kernelFlush)
                && rings.kernelReading() == KernelReading.READING
                && System.nanoTime() - begunNs < KERNEL_WAIT_NS;
    }

    private boolean isServiceRunning() {
        return waitsForService && !rings.isClosed();
    }

    private boolean hasLateEvents() {
        return isServiceRunning() && rings.writtenUntilNs() != Long.MAX_VALUE;
    }

    private boolean awaitsStateDump() {
        return stateDump != 0
                && !rings.stateDumps().isServed(stateDump)
                && System.nanoTime() - begunNs < STATE_DUMP_WAIT_NS;
    }

    private boolean awaitsLateEvents() {
        if (wantedUntilNs == UNKNOWN && rings.heartbeatNs() != heartbeatNs) {
            wantedUntilNs = rings.heartbeatNs();
            lateWaitFromNs = System.nanoTime();
        }
        long writtenUntilNs = rings.writtenUntilNs();
        if (!isServiceRunning() || writtenUntilNs >= wantedUntilNs) {
            return false;
        } else if (System.nanoTime() - lateWaitFromNs >= LATE_WAIT_NS) {
            recorder.reportLateEventsMissing(TimeUnit.NANOSECONDS.toSeconds(LATE_WAIT_NS));
            return false;
        }
        // After each delivery too, since the next may come only when this one is overwritten.
        if (writtenUntilNs != savedAtNs && saves < MAX_SAVES) {
            savedAtNs = writtenUntilNs;
            saves++;
            recorder.savePackets(saved);
        }
        return true;
    }
}
