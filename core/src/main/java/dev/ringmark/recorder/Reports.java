package dev.ringmark.recorder;

import dev.ringmark.rundir.ErrorLog;
import java.util.HashSet;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Messages for standard error. Adding one never blocks; a thread that holds no lock and is not in a {@code mark} prints
 * them later, because the service may have redirected the stream into code of its own.
 */
final class Reports {
    /** Bounds the noise and the memory of a service that builds wrong definitions from data. */
    private static final int MAX_MISTAKES = 100;

    private final Queue<String> waiting = new ConcurrentLinkedQueue<>();
    private final Set<Integer> mistakes = new HashSet<>();
    private volatile @Nullable ErrorLog copy;

    /** An exception of the service's, whose own text may fail too. */
    static String describe(Throwable failure) {
        try {
            return Objects.requireNonNull(failure.toString());
        } catch (Throwable again) {
            return failure.getClass().getName();
        }
    }

    /** Has what is printed from now on go there too, for {@code status}. */
    void copyTo(@Nullable ErrorLog log) {
        copy = log;
    }

    void add(String message) {
        waiting.add(message);
    }

    /** For a mistake that the service may repeat. Not for writers, since it locks. */
    synchronized void addOnce(String message) {
        if (mistakes.size() < MAX_MISTAKES && mistakes.add(message.hashCode())) {
            add(mistakes.size() < MAX_MISTAKES ? message : message + "; further mistakes are not reported");
        }
    }

    void print() {
        for (String message = waiting.poll(); message != null; message = waiting.poll()) {
            ErrorLog log = copy;
            if (log != null) {
                log.add(message);
            }
            StringBuilder line = new StringBuilder("ringmark: ");
            for (int i = 0; i < message.length(); i++) {
                line.append(Character.isISOControl(message.charAt(i)) ? '?' : message.charAt(i));
            }
            try {
                System.err.println(line);
            } catch (RuntimeException redirectedStreamFailed) {
                // There is nowhere else to say it.
            }
        }
    }
}
