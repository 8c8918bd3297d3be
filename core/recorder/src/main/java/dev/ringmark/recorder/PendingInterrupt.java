package dev.ringmark.recorder;

/** Keeps a service thread's interrupt for it while Ringmark uses a file channel, which the interrupt would close. */
final class PendingInterrupt {
    private PendingInterrupt() {}

    interface Work<T, E extends Exception> {
        T run() throws E;
    }

    static <T, E extends Exception> T setAsideFor(Work<T, E> work) throws E {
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
