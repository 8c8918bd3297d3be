package dev.ringmark.agent.methods;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Hands the control thread the classes that need probes because another class loads, such as the superclass from which
 * it inherits an implementation. The JVM calls no transformer on a thread that is already in one, so the loading thread
 * cannot do that work. It waits for it instead, so that the first calls are not missed.
 */
final class LateRetransformation {
    /** The control thread may need a lock that the loading thread holds. */
    private static final long MAX_WAIT_NS = TimeUnit.SECONDS.toNanos(2);

    private static final int MAX_TIMEOUTS = 2;

    private final Consumer<String> warnings;

    /** Guarded by this, like the rest. */
    private final Set<String> requested = new HashSet<>();

    private long requests;
    private long served;
    private int timeouts;
    private boolean isClosed;

    LateRetransformation(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    synchronized void request(Set<String> classNames) {
        requested.addAll(classNames);
        requests++;
    }

    /** Waits for the requests so far. It uses a monitor, since parking could take a permit meant for the service. */
    synchronized void await(Set<String> classNames) {
        long awaited = requests;
        long deadlineNs = System.nanoTime() + (timeouts < MAX_TIMEOUTS ? MAX_WAIT_NS : 0);
        boolean isInterrupted = false;
        while (served < awaited && !isClosed) {
            long leftNs = deadlineNs - System.nanoTime();
            if (leftNs <= 0) {
                timeouts++;
                warnings.accept(String.join(", ", classNames) + " was probed late, so its first calls may be missing");
                break;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, leftNs);
            } catch (InterruptedException e) {
                isInterrupted = true;
            }
        }
        if (isInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Passes on the requested classes, if there are any, and then releases the threads that wait for them. */
    void serve(Consumer<Set<String>> retransform) {
        Set<String> classNames;
        long taken;
        synchronized (this) {
            classNames = Set.copyOf(requested);
            requested.clear();
            taken = requests;
        }
        if (classNames.isEmpty()) {
            return;
        }
        try {
            retransform.accept(classNames);
        } finally {
            synchronized (this) {
                served = taken;
                notifyAll();
            }
        }
    }

    synchronized void close() {
        isClosed = true;
        notifyAll();
    }
}
