package dev.ringmark.os;

import java.util.concurrent.locks.LockSupport;

/** Pauses for threads that may be the service's own. */
public final class Parking {
    private Parking() {}

    /** Parks even if the thread is interrupted, and keeps the flag. Plain parking would make the caller spin. */
    public static void pause(long nanos) {
        boolean interrupted = Thread.interrupted();
        if (interrupted) {
            // Uses up the permit that came with the interrupt.
            LockSupport.parkNanos(1);
        }
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
