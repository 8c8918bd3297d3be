package dev.ringmark.recorder.control;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.consumer.PendingSnapshot;
import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Parking;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.RingRecording;
import dev.ringmark.ring.KernelReading;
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
 * A recording that another process requested and normally consumes. If that process is gone, this instance takes over
 * as the consumer, so that the trace is finished and no rings leak. Guarded by {@link RecordingControl}.
 */
final class RequestedRecording {
    /** How long to leave a recording whose daemon is gone for the {@code stop} command to finish. */
    private static final long STOP_COMMAND_NS = TimeUnit.SECONDS.toNanos(10);

    /** Rings whose directory was deleted are closed after this long with packets committed but none drained. */
    private static final long UNDRAINED_NS = TimeUnit.SECONDS.toNanos(10);

    /** The retry interval for a trigger's snapshot, whose output only a daemon may be able to reach. */
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(500);

    /** A consumer that is running takes some tens of milliseconds. */
    private static final long KERNEL_READER_WAIT_NS = TimeUnit.SECONDS.toNanos(2);

    private final RunDirectory run;
    private final RingRecording recording;
    private final RecordingFiles files;
    private final StderrMessages messages;
    private long commitsSeen;
    private long drainsSeen;
    private long drainedNs = System.nanoTime();
    private long triedNs = drainedNs - RETRY_NS;
    private long closedNs;
    private volatile @Nullable Thread takeoverThread;
    private volatile boolean finishTried;

    RequestedRecording(RunDirectory run, RingRecording recording, StderrMessages messages) {
        this.run = run;
        this.recording = recording;
        this.messages = messages;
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

    /** Gives the consumer time to ask the kernel, if it has to, so that the first spans have their switches too. */
    void awaitKernelReader() {
        long startNs = System.nanoTime();
        if (files.info().options().kernel() != null && (files.info().drainer() == Drainer.COMMAND || hasDaemon())) {
            while (files.rings().kernelReading() == KernelReading.NOT_YET
                    && System.nanoTime() - startNs < KERNEL_READER_WAIT_NS) {
                Parking.pause(RingFile.TICK_NS / 25);
            }
        }
    }

    private boolean hasDaemon() {
        try {
            return run.hasDaemon();
        } catch (IOException unknown) {
            return false;
        }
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

    void serveTriggerIfUnattended() throws IOException {
        long nowNs = System.nanoTime();
        if (files.rings().hasPendingTrigger() && nowNs - triedNs > RETRY_NS && !isTakingOver() && isUnattended()) {
            triedNs = nowNs;
            takeOver(this::serveTrigger);
        }
    }

    /** Finishes a closed recording if it has no consumer. Returns true once this instance is done with it. */
    boolean finishIfUnattended() throws IOException {
        if (isTakingOver()) {
            return false;
        } else if (finishTried || !directory().exists()) {
            return true;
        }
        boolean waited = files.info().drainer() == Drainer.COMMAND || System.nanoTime() - closedNs > STOP_COMMAND_NS;
        if (waited && isUnattended()) {
            takeOver(this::finish);
        }
        return false;
    }

    /** Whether this instance must finish it at exit. Rings left waiting for a daemon would fill shared memory. */
    boolean needsFinishingAtExit() {
        try {
            return isTakingOver() || (isUnattended() && directory().exists());
        } catch (IOException e) {
            return false;
        }
    }

    /** Finishes a closed recording on this thread. Call it without the lock. */
    void finishNow() {
        Thread other = takeoverThread;
        while (other != null && other.isAlive()) {
            BackgroundThreads.pause(RingFile.TICK_NS / 10);
        }
        finish();
    }

    /** Only for a recording that overwrites. Needs no lock. */
    FlightRecorder flightRecorder() throws IOException {
        RecordingInfo info = files.info();
        if (!Recovery.reachesOutput(files)) {
            throw new IOException(
                    "recording " + info.name() + " goes to " + info.output() + ", which this process lacks");
        }
        return FlightRecorder.inPlace(files, messages::add);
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

    private boolean isTakingOver() {
        Thread thread = takeoverThread;
        return thread != null && thread.isAlive();
    }

    /** Does the consumer's work on a separate thread, since disk I/O may hang. */
    private void takeOver(Runnable work) {
        Thread thread = BackgroundThreads.create("ringmark-stand-in", work);
        thread.start();
        takeoverThread = thread;
    }

    private void serveTrigger() {
        try (FileLocks.Held claim = directory().claim(0)) {
            if (claim != null) {
                FlightRecorder recorder = flightRecorder();
                while (recorder.serveTrigger() == null && recorder.isServingTrigger()) {
                    BackgroundThreads.pause(PendingSnapshot.POLL_NS);
                }
            }
        } catch (IOException e) {
            messages.addOnce("cannot take a trigger's snapshot: " + PrivateFiles.describe(e));
        }
    }

    private void finish() {
        finishTried = true;
        try {
            boolean orphaned = files.info().drainer() == Drainer.COMMAND;
            Summary summary = directory().exists() && Recovery.reachesOutput(files)
                    ? Recovery.finish(files, null, messages::add)
                    : null;
            if (summary != null && (orphaned || summary.isAlarming())) {
                messages.add((orphaned ? "the command that recorded this process is gone: " : "") + summary.describe());
            }
            run.requests().removeAbandoned();
        } catch (IOException e) {
            messages.add("cannot finish recording " + id() + ": " + PrivateFiles.describe(e));
        }
    }
}
