package dev.ringmark.recorder.host;

import dev.ringmark.os.Parking;
import dev.ringmark.rundir.ErrorLog;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Queues messages for standard error. Adding one never blocks. A thread that holds no lock and is not in a {@code mark}
 * prints them later, because the service may have redirected the stream to its own code.
 */
public final class StderrMessages {
    /** Bounds the noise and the memory of a service that builds wrong definitions from data. */
    private static final int MAX_MISTAKES = 100;

    private static final int MAX_REMEMBERED_FAILURES = 1000;
    private static final long EXIT_WAIT_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long EXIT_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Queue<String> waiting = new ConcurrentLinkedQueue<>();
    private final Set<Integer> mistakes = new HashSet<>();
    private final Set<Integer> failures = new LinkedHashSet<>();
    private final Set<Thread> printers = ConcurrentHashMap.newKeySet();
    private volatile @Nullable ErrorLog copy;
    private volatile boolean exiting;
    private volatile boolean streamIsStuck;

    /** Copies later messages to that log too, which {@code ringmark status} reads. */
    public void copyTo(@Nullable ErrorLog log) {
        copy = log;
    }

    public void add(String message) {
        waiting.add(message);
    }

    /** For API misuse, which the service may repeat. It takes a lock, so never call it while writing an event. */
    public synchronized void addMistake(String message) {
        if (mistakes.size() < MAX_MISTAKES && mistakes.add(message.hashCode())) {
            add(mistakes.size() < MAX_MISTAKES ? message : message + "; further mistakes are not reported");
        }
    }

    /** For a failure that may recur. Unlike {@link #addMistake} it has no cap: a new message is always printed. */
    public synchronized void addOnce(String message) {
        if (failures.add(message.hashCode())) {
            add(message);
        }
        if (failures.size() > MAX_REMEMBERED_FAILURES) {
            failures.remove(failures.iterator().next());
        }
    }

    /** From now on {@link #print} waits for other printing threads, since exit would halt a daemon thread mid-line. */
    public void noteExit() {
        exiting = true;
    }

    public void print() {
        // A redirected stream may re-enter here. The outer call's loop then prints its messages.
        if ((waiting.isEmpty() && !exiting) || !printers.add(Thread.currentThread())) {
            return;
        }
        try {
            printWaiting();
        } finally {
            printers.remove(Thread.currentThread());
        }
        if (exiting) {
            awaitOtherPrinters();
        }
    }

    private void awaitOtherPrinters() {
        long startNs = System.nanoTime();
        while (!printers.isEmpty() && !streamIsStuck) {
            Parking.pause(EXIT_PAUSE_NS);
            if (System.nanoTime() - startNs > EXIT_WAIT_NS) {
                streamIsStuck = true;
            }
        }
    }

    private void printWaiting() {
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
            } catch (RuntimeException | Error redirectedStreamFailed) {
                // There is nowhere else to say it.
            }
        }
    }
}
