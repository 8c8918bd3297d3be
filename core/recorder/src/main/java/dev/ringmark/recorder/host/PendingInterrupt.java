package dev.ringmark.recorder.host;

/** Clears a service thread's interrupt flag during file I/O, then restores it: an interrupt closes a file channel. */
public final class PendingInterrupt {
    private PendingInterrupt() {}

    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    public static <T, E extends Exception> T runWithFlagCleared(Work<T, E> work) throws E {
        boolean pending = Thread.interrupted();
        try {
            return work.run();
        } finally {
            if (pending) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
