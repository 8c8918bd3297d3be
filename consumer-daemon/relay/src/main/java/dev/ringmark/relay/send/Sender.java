package dev.ringmark.relay.send;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.relay.protocol.SocketWatchdog;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A thread that sends a spool's traces until it is closed, and tries again after any failure. While another process
 * sends the same spool, it only waits for its turn.
 */
public final class Sender implements AutoCloseable {
    static final String LOCK = ".sender";

    /** Holds the reason while sending fails. */
    static final String PROBLEM = ".problem";

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Polled, since other processes take snapshots and finish traces without notifying this thread. */
    private static final long LOOK_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Less than a relay's idle timeout. A flight recorder should not hold one of its connections for weeks. */
    private static final long IDLE_NS = TimeUnit.SECONDS.toNanos(30);

    private static final long PROBE_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long FIRST_RETRY_NS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_RETRY_NS = TimeUnit.SECONDS.toNanos(2);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(1);

    private final RunDirectory run;
    private final Spool spool;
    private final Duration linger;
    private final Consumer<String> problems;
    private final Consumer<String> notes;
    private final Thread thread;
    private final Map<Path, SpooledTrace> traces = new HashMap<>();
    private final RefusedTraces refused = new RefusedTraces();
    private FileLocks.@Nullable Held lock;
    private volatile @Nullable RelayConnection connection;
    private long activeNs;
    private long probedNs;
    private long retryNs = FIRST_RETRY_NS;
    private volatile @Nullable String failure;
    private volatile @Nullable SocketWatchdog connectionWatchdog;
    private volatile boolean closed;
    private final AtomicLong rounds = new AtomicLong();
    private volatile long wantedRounds;

    private Sender(RunDirectory run, Spool spool, Duration linger, Consumer<String> problems, Consumer<String> notes) {
        this.notes = notes;
        this.run = run;
        this.spool = spool;
        this.linger = linger;
        this.problems = problems;
        thread = BackgroundThreads.create("ringmark-send", this::sendUntilClosed);
    }

    /**
     * Takes the spool's lock at once if it is free.
     *
     * @param linger how long a delivered trace's summary stays, for whoever waits to read it
     * @param problems told when sending fails, on any thread
     * @param notes told when it works again
     */
    static Sender start(
            RunDirectory run, Path directory, Duration linger, Consumer<String> problems, Consumer<String> notes)
            throws IOException {
        Spool spool = Spool.at(directory);
        if (spool == null) {
            throw new IOException(directory + " is not a spool");
        }
        Sender sender = new Sender(run, spool, linger, problems, notes);
        sender.lock = FileLocks.hold(directory.resolve(LOCK), 0);
        spool.wake(sender.thread);
        sender.thread.start();
        return sender;
    }

    /** The result turns true once all that is in the spool now has been acknowledged, or cannot be. */
    BooleanSupplier flush() {
        long target = rounds.get() + 2;
        wantedRounds = target;
        LockSupport.unpark(thread);
        return () -> rounds.get() >= target || failure != null;
    }

    /** On the present connection. */
    long acknowledgedBytes() {
        RelayConnection open = connection;
        return open == null ? 0 : open.acknowledgedBytes();
    }

    @Override
    public void close() {
        closed = true;
        SocketWatchdog open = connectionWatchdog;
        if (open != null) {
            open.close();
        }
        LockSupport.unpark(thread);
        try {
            thread.join(CLOSE_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void sendUntilClosed() {
        long seenWrites = -1;
        long lookedNs = 0;
        while (!closed) {
            try {
                long writes = spool.writes();
                if (writes != seenWrites
                        || rounds.get() < wantedRounds
                        || System.nanoTime() - lookedNs >= LOOK_PERIOD_NS) {
                    seenWrites = writes;
                    lookedNs = System.nanoTime();
                    round();
                    rounds.incrementAndGet();
                }
                if (rounds.get() >= wantedRounds) {
                    BackgroundThreads.pause(connection == null ? LOOK_PERIOD_NS : POLL_NS);
                }
            } catch (IOException | RuntimeException e) {
                fail(e);
            }
        }
        disconnect();
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            problems.accept("cannot let go of " + spool.path() + ": " + PrivateFiles.describe(e));
        }
    }

    private void round() throws IOException {
        lock = lock == null ? FileLocks.hold(spool.path().resolve(LOCK), 0) : lock;
        if (lock == null) {
            return;
        }
        List<Path> present = Spools.tracesIn(spool.path());
        traces.keySet().retainAll(Set.copyOf(present));
        for (Path path : present) {
            if (!traces.containsKey(path)) {
                traces.put(path, new SpooledTrace(path, spool, Spools.ringsOf(run, path), problems));
            }
            if (!refused.isSetAside(path)) {
                send(path, Objects.requireNonNull(traces.get(path)));
            }
        }
        if (connection != null) {
            awaitAcks(connection);
        }
        refused.endRound(present);
        for (Map.Entry<Path, SpooledTrace> trace : List.copyOf(traces.entrySet())) {
            if (trace.getValue().removeIfDelivered(linger)) {
                traces.remove(trace.getKey());
            }
        }
    }

    private void send(Path path, SpooledTrace trace) throws IOException {
        boolean isAlone = refused.begin(path);
        trace.sendNews(this::connection);
        if (isAlone) {
            if (connection != null) {
                awaitAcks(connection);
            }
            refused.accepted(path);
        }
    }

    private void awaitAcks(RelayConnection open) throws IOException {
        long nowNs = System.nanoTime();
        if (open.awaitAcks()) {
            activeNs = nowNs;
            succeed();
        } else if (nowNs - activeNs >= IDLE_NS) {
            disconnect();
            return;
        }
        if (nowNs - probedNs >= PROBE_PERIOD_NS) {
            probedNs = nowNs;
            open.probeClock(1);
        }
    }

    private RelayConnection connection() throws IOException {
        if (connection == null) {
            connection = RelayConnection.open(SpoolSettings.read(spool.path()), watchdog -> {
                connectionWatchdog = watchdog;
                if (closed) {
                    watchdog.close();
                }
            });
            connection.listen(this::askForChunk);
            if (refused.isEmpty()) {
                Files.deleteIfExists(spool.path().resolve(PROBLEM));
            }
        }
        return connection;
    }

    /** The name comes from the relay, so it is never made into a path. */
    private void askForChunk(String name, int part) throws IOException {
        for (Path trace : traces.keySet()) {
            if (trace.getFileName().toString().equals(name)) {
                Spool.askForChunk(trace, part);
            }
        }
    }

    private void succeed() throws IOException {
        retryNs = FIRST_RETRY_NS;
        if (failure != null && refused.isEmpty()) {
            failure = null;
            Files.deleteIfExists(spool.path().resolve(PROBLEM));
            notes.accept("sending to the relay at " + Spool.relayOf(spool.path()) + " again");
        }
    }

    private void fail(Exception cause) {
        if (cause instanceof RefusedException && connection != null) {
            refused.refused();
        }
        disconnect();
        traces.clear();
        if (closed || !Spool.isSpool(spool.path())) {
            BackgroundThreads.pause(closed ? 0 : LOOK_PERIOD_NS);
            return;
        }
        String reason = PrivateFiles.describe(cause);
        if (failure == null || (cause instanceof RefusedException && !reason.equals(failure))) {
            problems.accept("cannot send to the relay at " + Spool.relayOf(spool.path()) + ": " + reason + "; up to "
                    + ByteSizes.format(spool.limitBytes())
                    + " wait in the spool, and what does not fit is counted as lost");
        }
        failure = reason;
        try {
            PrivateFiles.replace(spool.path().resolve(PROBLEM), reason);
        } catch (IOException noRoom) {
            // The file is only for the status command.
        }
        // Random jitter, so that a fleet does not reconnect all at once.
        long untilNs = System.nanoTime() + ThreadLocalRandom.current().nextLong(retryNs / 2, retryNs);
        while (!closed && System.nanoTime() - untilNs < 0) {
            BackgroundThreads.pause(untilNs - System.nanoTime());
        }
        retryNs = Math.min(2 * retryNs, LONGEST_RETRY_NS);
    }

    private void disconnect() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
