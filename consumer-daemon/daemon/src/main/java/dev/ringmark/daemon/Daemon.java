package dev.ringmark.daemon;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.Consumers;
import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.consumer.FlushWait;
import dev.ringmark.daemon.config.ConfigException;
import dev.ringmark.daemon.config.ConfigFile;
import dev.ringmark.daemon.named.RecordingNames;
import dev.ringmark.daemon.record.ConsumerWarmUp;
import dev.ringmark.daemon.record.RingCollector;
import dev.ringmark.daemon.record.Signals;
import dev.ringmark.daemon.status.MetricsServer;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.send.Senders;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Consumes the named recordings of one run directory until it is told to stop. */
public final class Daemon {
    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(20);

    /** Waking up is most of what an idle daemon costs. The default rings hold over a million small events. */
    private static final long QUIET_DRAIN_NS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Checking for dead services costs a few system calls for each. */
    private static final long DEATH_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    /** A process that only tests the lock holds it briefly, and a killed daemon takes a moment to exit. */
    private static final long LOCK_WAIT_NS = TimeUnit.SECONDS.toNanos(1);

    /** The last part of the deadline is reserved for logging that it was missed, and for the JVM's exit. */
    private static final long EXIT_NS = TimeUnit.SECONDS.toNanos(1);

    /**
     * A daemon's start-up settings.
     *
     * @param graceNs how long recorded services get to exit once the daemon is told to stop
     * @param deadlineNs how long stopping takes at most, the grace included
     */
    public record Settings(
            @Nullable ConfigFile config, @Nullable InetSocketAddress metrics, long graceNs, long deadlineNs) {}

    private final RunDirectory run;
    private final Settings settings;
    private final DaemonLog log;
    private final KeyedExecutor executor;
    private final Consumers consumers;
    private final RingCollector collector;
    private final Senders senders;
    private final CompletableFuture<Long> stopAskedNs = new CompletableFuture<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile boolean impatient;
    private long lookedNs = System.nanoTime();

    private Daemon(RunDirectory run, Settings settings, Consumer<String> messages) {
        this.run = run;
        this.settings = settings;
        log = new DaemonLog(run.daemonErrors(), messages);
        executor = new KeyedExecutor(log);
        senders = new Senders(run, log::problem, log::note);
        consumers =
                new Consumers(log::problem, snapshot -> log.note("triggered: " + snapshot.describe()), QUIET_DRAIN_NS);
        collector = new RingCollector(
                run, consumers, this::outputFor, log::problem, trace -> log.outcome("finished", trace), executor);
    }

    /**
     * Returns after SIGTERM or SIGINT. The caller must then exit, since a thread may be stuck in a write. It throws
     * only before it is ready.
     *
     * @param messages given each line of its log, on any thread
     */
    public static void run(RunDirectory run, Settings settings, Consumer<String> messages)
            throws IOException, InterruptedException {
        try (FileLocks.Held lock = run.lockAsDaemon(LOCK_WAIT_NS)) {
            if (lock == null) {
                throw new IOException("a daemon already runs for " + run.path() + "; see 'ringmark status'");
            }
            Daemon daemon = new Daemon(run, settings, messages);
            daemon.start();
            daemon.awaitStop();
        }
    }

    private synchronized void start() throws IOException {
        Signals.handle(List.of("TERM", "INT"), signal -> askToStop(), log::problem);
        Signals.handle(List.of("HUP"), signal -> reload(), log::problem);
        MetricsServer metrics =
                settings.metrics() == null ? null : MetricsServer.bind(settings.metrics(), run, log::problemCount);
        ConsumerWarmUp.run(run);
        consumers.prepare();
        BackgroundThreads.create("ringmark-collect", this::collect).start();
        if (settings.config() != null) {
            ConfigReconciler.apply(run, settings.config());
        }
        Housekeeping housekeeping = new Housekeeping(run, log, executor, senders);
        BackgroundThreads.create(
                        "ringmark-housekeeping",
                        () -> repeat(housekeeping::roundIfDue, () -> BackgroundThreads.pause(Housekeeping.PERIOD_NS)))
                .start();
        List<String> names =
                new RecordingNames(run).readable().stream().map(Request::name).toList();
        log.note("daemon ready in " + run.path() + ", "
                + (names.isEmpty() ? "with no recordings" : "recording " + String.join(", ", names))
                + (metrics == null ? "" : "; metrics at " + metrics.start()));
    }

    /** A second signal ends the grace period. */
    private void askToStop() {
        impatient = !stopAskedNs.complete(System.nanoTime());
    }

    private synchronized void reload() {
        if (settings.config() == null) {
            log.note("SIGHUP changes nothing, since the daemon was started without --config");
        } else if (!stopAskedNs.isDone()) {
            Path file = settings.config().path();
            try {
                log.note("read " + file + " again: " + ConfigReconciler.apply(run, ConfigFile.read(file)));
            } catch (ConfigException e) {
                log.problemEachTime(e.getMessage() + "; the recordings stay as they were");
            } catch (IOException e) {
                log.problemEachTime(PrivateFiles.describe(e));
            }
        }
    }

    private void awaitStop() throws InterruptedException {
        long askedNs = stopAskedNs.join();
        long exitNs = Math.min(EXIT_NS, settings.deadlineNs() / 4);
        if (!stopped.await(settings.deadlineNs() - exitNs - (System.nanoTime() - askedNs), TimeUnit.NANOSECONDS)) {
            // On another thread, since standard error may be on the disk that hangs.
            Thread finalMessage = BackgroundThreads.create(
                    "ringmark-last-word",
                    () -> log.problem("stopped at the deadline, with traces still being written: "
                            + collector.unfinished() + "; their rings stay for the next daemon or 'ringmark recover'"));
            finalMessage.start();
            TimeUnit.NANOSECONDS.timedJoin(finalMessage, exitNs * 2 / 3);
        }
    }

    /** Works even if the request is gone: a stopped recording's last events belong to its trace too. */
    private @Nullable Path outputFor(RecordingDirectory recording) throws IOException {
        RecordingInfo info = recording.info();
        if (info.drainer() != Drainer.DAEMON) {
            return null;
        }
        Path output;
        try {
            output = run.requests().read(recording.id()).output();
        } catch (NoSuchFileException stoppedMeanwhile) {
            output = info.output();
        }
        senders.serve(output);
        return output;
    }

    private void collect() {
        ChangeWaiter changes = new ChangeWaiter(
                List.of(run.path().resolve("instances"), run.path().resolve(RunDirectory.REQUESTS)));
        repeat(() -> look(changes.isRecent()), changes::await);
        log.guard(this::giveGrace);
        while (collector.unfinished() > 0) {
            log.guard(() -> collector.suspendAll(this::saveRecentEvents));
            BackgroundThreads.pause(POLL_NS);
        }
        senders.flush(settings.deadlineNs() - 2 * EXIT_NS - (System.nanoTime() - stopAskedNs.join()));
        log.note("daemon stopped");
        stopped.countDown();
    }

    private void look(boolean changedJustNow) {
        if (collector.attachIfChanged() || changedJustNow || System.nanoTime() - lookedNs >= DEATH_PERIOD_NS) {
            lookedNs = System.nanoTime();
            collector.finishEnded();
        }
    }

    private void repeat(Runnable step, Runnable pause) {
        while (!stopAskedNs.isDone()) {
            try {
                log.guard(step);
                pause.run();
            } catch (InternalError lateFault) {
                // A ring file was truncated, which its consumer reports. JDK 17 throws this some time after the access.
            }
        }
    }

    private void giveGrace() {
        long askedNs = stopAskedNs.join();
        collector.takeUp();
        collector.finishEnded();
        while (collector.unfinished() > 0 && !impatient && System.nanoTime() - askedNs < settings.graceNs()) {
            BackgroundThreads.pause(POLL_NS);
            collector.attachIfChanged();
            collector.finishEnded();
        }
    }

    /** Writes to disk what a service that keeps running has recorded so far. */
    private void saveRecentEvents(Consumers.Attached consumer) {
        try {
            consumer.files().checkIntact();
            FlightRecorder recorder = consumer.flightRecorder();
            if (recorder != null) {
                log.outcome("snapshot", recorder.snapshot(true));
                return;
            }
            FlushWait flush = new FlushWait(consumer.files().rings());
            while (!flush.isOver()) {
                BackgroundThreads.pause(POLL_NS);
            }
        } catch (IOException e) {
            log.problem("cannot save the last events to " + consumer.directory() + ": " + PrivateFiles.describe(e));
        }
    }
}
