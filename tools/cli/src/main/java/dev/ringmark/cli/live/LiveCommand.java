package dev.ringmark.cli.live;

import dev.ringmark.cli.read.DamageReport;
import dev.ringmark.cli.read.TraceReading;
import dev.ringmark.cli.record.ControlCommand;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.record.ScratchRecording;
import dev.ringmark.daemon.record.Signals;
import dev.ringmark.daemon.services.Preflight;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command that shows events as they happen. It sets up their feed, and ends it cleanly however the command ends. */
abstract class LiveCommand extends ControlCommand {
    /** After Ctrl-C, how long to wait for a blocked write to standard output. */
    private static final Duration STUCK_OUTPUT_WAIT = Duration.ofSeconds(2);

    @Mixin
    LiveOptions options = new LiveOptions();

    private final CountDownLatch shown = new CountDownLatch(1);
    private final DamageReport damage = new DamageReport(this::report);

    LiveCommand(Terminal terminal) {
        super(terminal);
    }

    /** Throws {@link IllegalArgumentException} for a wrong option of its own, before any service is asked. */
    void checkOptions() {}

    /** Throws only if the output cannot be written. */
    abstract void show(LiveFeed feed) throws IOException;

    /** Safe to call from any thread. */
    void report(String message) {
        terminal.report(message);
    }

    @Override
    public final int run() throws IOException {
        checkOptions();
        RecordingOptions selection = options.recordingOptions(spec);
        long durationNs = options.durationNs();
        try {
            return options.directories.isEmpty()
                    ? followServices(selection, durationNs)
                    : followDirectories(durationNs);
        } catch (TraceException e) {
            report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        }
    }

    private int followDirectories(long durationNs) throws TraceException {
        try (LiveFeed feed = new LiveFeed(options.directories, null, durationNs, damage)) {
            catchSignals(feed, null);
            report("following what is written from now on");
            return showAll(feed);
        }
    }

    private int followServices(RecordingOptions selection, long durationNs) throws IOException, TraceException {
        ServiceSelector selector = options.services.resolve(RunDirectory.findConfigured(), selection);
        RunDirectory run = RunDirectory.openConfigured();
        Preflight.check(run, selector, selection).forEach(this::report);
        try (ScratchRecording recording = ScratchRecording.prepare(run, this::report);
                LiveFeed feed = new LiveFeed(List.of(recording.directory()), recording, durationNs, damage)) {
            catchSignals(feed, recording);
            recording.start(spec.name(), selector, selection, durationNs);
            int status = showAll(feed);
            recording.finish();
            return recording.hasFailed() ? ExitStatus.FAILED : status;
        }
    }

    private int showAll(LiveFeed feed) {
        try {
            show(feed);
        } catch (IOException e) {
            return TraceReading.statusAfter(e, terminal);
        } finally {
            shown.countDown();
        }
        if (feed.missedEvents() > 0) {
            report("missed " + feed.missedEvents() + " of the recorded events, which came faster than they were read;"
                    + " select fewer, or use record");
        }
        return damage.finish();
    }

    private void catchSignals(LiveFeed feed, @Nullable ScratchRecording recording) {
        Signals.handle(List.of("INT", "TERM", "HUP"), signal -> end(feed, recording), this::report);
    }

    /** A write to a pipe that nobody reads cannot be interrupted, so in that case this method cleans up and exits. */
    private void end(LiveFeed feed, @Nullable ScratchRecording recording) {
        feed.interrupt();
        try {
            if (recording != null) {
                recording.finish();
            }
            if (shown.await(STUCK_OUTPUT_WAIT.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
            if (recording != null) {
                recording.close();
            }
            System.exit(ExitStatus.DONE);
        } catch (IOException | InterruptedException e) {
            // No message, since standard error may be blocked too. The next command cleans up.
            System.exit(ExitStatus.FAILED);
        }
    }
}
