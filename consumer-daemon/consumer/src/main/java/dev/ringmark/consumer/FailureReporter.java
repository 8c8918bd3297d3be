package dev.ringmark.consumer;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Reports one trace's failures without repeating them, and remembers whether the trace is incomplete. */
final class FailureReporter {
    /** A disk that is nearly full fails and recovers many times a second. */
    private static final long QUIET_NS = TimeUnit.MINUTES.toNanos(1);

    private final Consumer<String> listener;
    private final AtomicBoolean failing = new AtomicBoolean();
    private final AtomicBoolean damageReported = new AtomicBoolean();
    private volatile long failedNs;
    private volatile boolean intact = true;

    /** Something that may fail. */
    interface Step {
        void run() throws IOException;
    }

    FailureReporter(Consumer<String> listener) {
        this.listener = listener;
    }

    boolean isIntact() {
        return intact;
    }

    void reportIncomplete(String message) {
        intact = false;
        failedNs = System.nanoTime();
        failing.set(true);
        listener.accept(message);
    }

    /** Reports that earlier data is missing from the trace, though writing continues. */
    void gap(String message) {
        intact = false;
        listener.accept(message);
    }

    void damage(String message) {
        intact = false;
        if (damageReported.compareAndSet(false, true)) {
            listener.accept(message);
        }
    }

    /** Reports a failure that a retry may fix. */
    void retryLater(IOException failure) {
        long nowNs = System.nanoTime();
        boolean isNew = !failing.getAndSet(true) || nowNs - failedNs > QUIET_NS;
        failedNs = nowNs;
        if (isNew) {
            listener.accept("cannot write the trace: " + PrivateFiles.describe(failure)
                    + "; events wait in the rings, and those that do not fit are counted as lost");
        }
    }

    /** Reports a permanent failure, and marks the trace incomplete. */
    void failure(IOException failure) {
        intact = false;
        retryLater(failure);
    }

    /** Runs a step that will not be retried, and returns whether it succeeded. */
    boolean attempt(Step step) {
        try {
            step.run();
            return true;
        } catch (IOException e) {
            failure(e);
            return false;
        }
    }
}
