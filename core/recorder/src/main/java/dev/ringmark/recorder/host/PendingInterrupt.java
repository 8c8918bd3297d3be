package dev.ringmark.recorder.host;

/** Keeps a service thread's interrupt for it while Ringmark uses a file channel, which the interrupt would close. */
public final class PendingInterrupt {
    private PendingInterrupt() {}

    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    public static <T, E extends Exception> T setAsideFor(Work<T, E> work) throws E {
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
