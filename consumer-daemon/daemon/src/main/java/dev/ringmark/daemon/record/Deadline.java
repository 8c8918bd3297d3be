package dev.ringmark.daemon.record;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A time limit whose countdown may start after it is created. */
public final class Deadline {
    private final long durationNs;
    private boolean started;
    private long startNs;

    Deadline(long durationNs) {
        this.durationNs = durationNs;
    }

    public static Deadline fromNow(Duration duration) {
        Deadline countdown = new Deadline(duration.toNanos());
        countdown.start();
        return countdown;
    }

    /** Starts it, or starts it again. */
    public void start() {
        started = true;
        startNs = System.nanoTime();
    }

    boolean isStarted() {
        return started;
    }

    public boolean isOver() {
        return started && System.nanoTime() - startNs >= durationNs;
    }

    /** The sleep in a loop that polls for another process. */
    public static void pause() {
        LockSupport.parkNanos(ForegroundRecording.POLL_PERIOD.toNanos());
    }
}
