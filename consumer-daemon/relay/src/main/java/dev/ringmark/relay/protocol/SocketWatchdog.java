package dev.ringmark.relay.protocol;

import dev.ringmark.consumer.BackgroundThreads;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Closes a socket whose peer takes too long. A socket's own time-out covers neither writes nor a peer that sends a byte
 * now and then.
 */
public final class SocketWatchdog implements AutoCloseable {
    private static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final Set<SocketWatchdog> WATCHING = ConcurrentHashMap.newKeySet();
    private static boolean running;

    private record Deadline(long startNs, Duration limit) {}

    private final Socket socket;
    private volatile @Nullable Deadline deadline;
    private volatile @Nullable Duration missed;

    /** Takes the plain socket, since closing a TLS socket may block behind a stuck write. */
    public SocketWatchdog(Socket socket) {
        this.socket = socket;
        enlist(this);
    }

    private static synchronized void enlist(SocketWatchdog watchdog) {
        WATCHING.add(watchdog);
        if (!running) {
            BackgroundThreads.create("ringmark-watchdog", SocketWatchdog::watch).start();
            running = true;
        }
    }

    public void allow(Duration limit) {
        deadline = new Deadline(System.nanoTime(), limit);
    }

    public void rest() {
        deadline = null;
    }

    /** The failure, or the time-out that caused it. */
    public IOException explain(IOException failure) {
        Duration limit = missed;
        return limit == null
                ? failure
                : new SocketTimeoutException("the peer was too slow: it had " + limit.toSeconds() + " s");
    }

    /** Closes the socket. Safe to call from any thread. */
    @Override
    public void close() {
        WATCHING.remove(this);
        try {
            socket.close();
        } catch (IOException nothingLeftToDo) {
            // The descriptor is released in any case.
        }
    }

    private static void watch() {
        while (hasWork()) {
            BackgroundThreads.pause(PERIOD_NS);
            for (SocketWatchdog watchdog : WATCHING) {
                Deadline due = watchdog.deadline;
                if (due != null
                        && System.nanoTime() - due.startNs() > due.limit().toNanos()) {
                    watchdog.missed = due.limit();
                    watchdog.close();
                }
            }
        }
    }

    private static synchronized boolean hasWork() {
        running = !WATCHING.isEmpty();
        return running;
    }
}
