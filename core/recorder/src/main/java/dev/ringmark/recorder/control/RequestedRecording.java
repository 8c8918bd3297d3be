package dev.ringmark.recorder.control;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.RingRecording;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A recording that another process asked for. That one consumes it, but where it is gone this instance stands in, so
 * that nothing is recorded for nobody and no rings are left. Guarded by {@link RecordingControl}.
 */
final class RequestedRecording {
    /** The {@code stop} command finishes a recording whose daemon is gone, and gets the time to. */
    private static final long STOP_COMMAND_NS = TimeUnit.SECONDS.toNanos(10);

    /** For rings whose directory was deleted, and which only their draining shows to be wanted. */
    private static final long UNDRAINED_NS = TimeUnit.SECONDS.toNanos(10);

    /** For a trigger whose output only a daemon can reach. */
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(500);

    private final RunDirectory run;
    private final RingRecording recording;
    private final RecordingFiles files;
    private final StderrMessages reports;
    private long commitsSeen;
    private long drainsSeen;
    private long drainedNs = System.nanoTime();
    private long triedNs = drainedNs - RETRY_NS;
    private long closedNs;
    private volatile @Nullable Thread standIn;
    private volatile boolean finishTried;

    RequestedRecording(RunDirectory run, RingRecording recording, StderrMessages reports) {
        this.run = run;
        this.recording = recording;
        this.reports = reports;
        files = recording.files();
    }

    String id() {
        return directory().id();
    }

    RingRecording recording() {
        return recording;
    }

    RecordingDirectory directory() {
        return files.directory();
    }

    boolean shouldClose() throws IOException {
        return files.rings().isStopRequested()
                || files.rings().isClosed()
                || (files.info().drainer() == Drainer.COMMAND && run.requests().isAbandoned(id()))
                || (isUndrained() && !directory().exists());
    }

    void noteClosed() {
        closedNs = System.nanoTime();
    }

    void serveTriggerIfNobodyWill() throws IOException {
        long nowNs = System.nanoTime();
        if (files.rings().triggers().isPending() && nowNs - triedNs > RETRY_NS && !isStandingIn() && isUnattended()) {
            triedNs = nowNs;
            standIn(this::serveTrigger);
        }
    }

    /** For a closed one. Returns whether this instance has nothing more to do with it. */
    boolean finishIfNobodyWill() throws IOException {
        if (isStandingIn()) {
            return false;
        } else if (finishTried || !directory().exists()) {
            return true;
        }
        boolean waited = files.info().drainer() == Drainer.COMMAND || System.nanoTime() - closedNs > STOP_COMMAND_NS;
        if (waited && isUnattended()) {
            standIn(this::finish);
        }
        return false;
    }

    /** Whether it falls to this instance when the process ends. Rings that waited for a daemon would fill the memory. */
    boolean needsFinishingAtExit() {
        try {
            return isStandingIn() || (isUnattended() && directory().exists());
        } catch (IOException e) {
            return false;
        }
    }

    /** For a closed one, without the lock. */
    void finishNow() {
        Thread other = standIn;
        while (other != null && other.isAlive()) {
            BackgroundThreads.pause(RingFile.TICK_NS / 10);
        }
        finish();
    }

    /** For a flight recorder, without the lock. */
    FlightRecorder flightRecorder() throws IOException {
        RecordingInfo info = files.info();
        if (!Recovery.reachesOutput(files)) {
            throw new IOException(
                    "recording " + info.name() + " goes to " + info.output() + ", which this process lacks");
        }
        Retention retention =
                Retention.of(info.output(), info.family(), info.options().storage(), reports::add);
        return new FlightRecorder(files, info.output(), retention, reports::add);
    }

    private boolean isUnattended() throws IOException {
        boolean attended = files.info().drainer() == Drainer.DAEMON
                ? run.hasDaemon()
                : run.requests().hasOwner(id());
        return !attended && !directory().isClaimed();
    }

    private boolean isUndrained() {
        RingFile rings = files.rings();
        long nowNs = System.nanoTime();
        if (rings.drainCount() != drainsSeen || rings.commitCount() == commitsSeen) {
            drainsSeen = rings.drainCount();
            commitsSeen = rings.commitCount();
            drainedNs = nowNs;
        }
        return nowNs - drainedNs > UNDRAINED_NS;
    }

    private boolean isStandingIn() {
        Thread thread = standIn;
        return thread != null && thread.isAlive();
    }

    /** On a thread of its own, since a disk may hang. */
    private void standIn(Runnable work) {
        Thread thread = BackgroundThreads.create("ringmark-stand-in", work);
        thread.start();
        standIn = thread;
    }

    private void serveTrigger() {
        try (FileLocks.Held claim = directory().claim(0)) {
            if (claim != null) {
                flightRecorder().serveTrigger();
            }
        } catch (IOException e) {
            reports.addOnce("cannot take a trigger's snapshot: " + PrivateFiles.describe(e));
        }
    }

    private void finish() {
        finishTried = true;
        try {
            boolean orphaned = files.info().drainer() == Drainer.COMMAND;
            Summary summary = directory().exists() && Recovery.reachesOutput(files)
                    ? Recovery.finish(files, null, reports::add)
                    : null;
            if (summary != null && (orphaned || summary.isAlarming())) {
                reports.add((orphaned ? "the command that recorded this process is gone: " : "") + summary.describe());
            }
            run.requests().removeAbandoned();
        } catch (IOException e) {
            reports.add("cannot finish recording " + id() + ": " + PrivateFiles.describe(e));
        }
    }
}
