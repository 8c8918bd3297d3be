package dev.ringmark.recorder.control;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.consumer.Summary;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.DirectoryWatch;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.LastShutdownHook;
import dev.ringmark.recorder.host.PendingInterrupt;
import dev.ringmark.recorder.host.Reports;
import dev.ringmark.recorder.host.Settings;
import dev.ringmark.recorder.registry.Registry;
import dev.ringmark.recorder.registry.RingRecording;
import dev.ringmark.recorder.registry.StateDumps;
import dev.ringmark.recorder.source.SourceFactory;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.Note;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SelectionCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts, tends and stops this instance's recordings. Its monitor guards all that it holds. No writer takes that, and
 * it is not held while the service's code runs.
 */
public final class Control {
    private static final int EXIT_SECONDS = 20;

    /** An unrecorded service is to spend under a thousandth of a core on waking. */
    private static final long IDLE_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(80);

    /** Only for what changes without a new time stamp, such as a deleted lock file. */
    private static final long REREAD_NS = TimeUnit.MINUTES.toNanos(1);

    private static final long EXPECTANT_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Settings settings;
    private final Registry registry;
    private final Reports reports;
    private final Presence presence;
    private final Running running;
    private final RequestFollower requests;
    private final DirectoryWatch watch;
    private @Nullable OwnRecordings own;
    private @Nullable OwnRecording untilExit;
    private @Nullable Thread leavingHook;
    private @Nullable LastShutdownHook finishingHook;
    /** It stays set if the service runs out of heap while they are read. */
    private boolean hasUnreadRequests;

    private boolean swept;
    private boolean exiting;
    private boolean shutDown;
    private boolean unusable;

    public Control(
            Settings settings, Registry registry, StateDumps stateDumps, List<SourceFactory> sources, Reports reports) {
        this.settings = settings;
        this.registry = registry;
        this.reports = reports;
        presence = new Presence(settings, reports);
        running = new Running(registry, stateDumps, sources, reports);
        requests = new RequestFollower(settings.token(), presence, running, registry, reports);
        watch = new DirectoryWatch(settings.runDirectoryOrDefault().resolve(RunDirectory.REQUESTS), REREAD_NS);
    }

    /** Starts what is asked for already, so that it has the first event. */
    public synchronized void startAtOnce(boolean hasRequests) {
        hookLeaving();
        Path output = settings.output();
        try {
            if (hasRequests) {
                PendingInterrupt.setAsideFor(() -> {
                    requests.start();
                    return requests;
                });
            }
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            reportNotRecording(e);
        }
        try {
            if (output != null && exiting) {
                throw new IOException(
                        "the first marker or tracepoint was defined when the JVM was already shutting down,"
                                + " too late to finish a trace; define one earlier, or use 'ringmark record'");
            } else if (output != null) {
                untilExit = startOwn("default", output, settings.options());
            }
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            reportNotRecording(e);
        }
        settle();
    }

    /** Lets the command that attached this agent find it. Recording is left to the control thread. */
    public synchronized void enter() {
        try {
            hookLeaving();
            presence.enter();
        } catch (IOException e) {
            reportNotRecording(e);
        }
    }

    /** Whether this is an attached agent whose work is done. */
    public synchronized boolean mayLeave() {
        return settings.isAttachedAgent() && !shutDown && !exiting && requests.isDoneWith(settings.agent());
    }

    /** Starts a recording with its consumer. */
    public synchronized OwnRecording startOwn(String name, Path output, RecordingOptions options) throws IOException {
        if (shutDown) {
            throw new IOException("this copy of Ringmark has been shut down");
        }
        hookLeaving();
        OwnRecordings recordings =
                own == null ? new OwnRecordings(this, presence, running, reports, this::settle) : own;
        own = recordings;
        try {
            return PendingInterrupt.setAsideFor(() -> recordings.start(name, output.toAbsolutePath(), options));
        } finally {
            settle();
        }
    }

    /** Those of this instance, whoever started them. */
    public synchronized List<FlightRecorder> flightRecorders() throws IOException {
        List<FlightRecorder> recorders = new ArrayList<>();
        for (RingRecording recording : running.all()) {
            OwnRecording ours = own == null ? null : own.find(recording);
            if (ours != null && recording.files().info().overwrites()) {
                recorders.add(ours.flightRecorder());
            }
        }
        for (Answer answer : requests.answers()) {
            RecordingFiles files = answer.recording().files();
            if (files.info().overwrites() && !files.rings().isClosed()) {
                recorders.add(answer.flightRecorder());
            }
        }
        return recorders;
    }

    /** Until the next {@link #tick}. */
    public synchronized long pauseNs() {
        if (finishingHook != null || exiting) {
            return RingFile.TICK_NS;
        }
        return requests.expectsRequest() ? EXPECTANT_PAUSE_NS : IDLE_PAUSE_NS;
    }

    /** Returns false once there is nothing more to do, ever. Most idle ones cost a single {@code stat}. */
    public synchronized boolean tick() {
        if (shutDown) {
            return false;
        }
        presence.renewIfDue();
        hasUnreadRequests |= watch.isDue();
        if (hasUnreadRequests || finishingHook != null || exiting) {
            running.tick();
            try {
                if (hasUnreadRequests) {
                    readRequests();
                    hasUnreadRequests = false;
                }
                requests.tick();
            } catch (IOException e) {
                hasUnreadRequests = false;
                if (!unusable) {
                    reportNotRecording(e);
                }
            } finally {
                settle();
            }
        }
        return true;
    }

    /** Ends every recording, and leaves no thread, hook or file of this instance. */
    public void shutDown() {
        synchronized (this) {
            shutDown = true;
            requests.answers().forEach(requests::close);
        }
        finishAll();
        synchronized (this) {
            unhook();
            presence.leave(true);
        }
        reports.print();
    }

    private void readRequests() throws IOException {
        hookLeaving();
        if (!exiting) {
            presence.enter();
        }
        if (!exiting || !running.isEmpty()) {
            requests.follow(!exiting);
        }
        unusable = false;
        if (!swept && !exiting) {
            swept = true;
            presence.sweep();
        }
    }

    /** Says it once, whichever attempt meets it first. */
    private void reportNotRecording(Throwable cause) {
        unusable = true;
        reports.addOnce("not recording: " + PrivateFiles.describe(cause));
    }

    /** Has a hook to finish recordings exactly while there are any, and leaves the run directory if it is time. */
    private void settle() {
        boolean busy =
                (own != null && !own.all().isEmpty()) || !requests.answers().isEmpty();
        if (busy && finishingHook == null && !exiting && !shutDown) {
            finishingHook = LastShutdownHook.register(this::hasWorkAtExit, this::finishAtExit);
            if (finishingHook == null) {
                noteExit();
            }
        } else if (!busy && finishingHook != null) {
            finishingHook.unregister();
            finishingHook = null;
            presence.forgetDeleted();
        }
        if (!busy && exiting) {
            presence.leave(false);
        }
    }

    private void noteExit() {
        exiting = true;
        reports.noteExit();
    }

    private void hookLeaving() {
        try {
            if (leavingHook == null && !exiting) {
                Thread hook = BackgroundThreads.create(LastShutdownHook.NAME, this::leaveAtExit);
                Runtime.getRuntime().addShutdownHook(hook);
                leavingHook = hook;
            }
        } catch (IllegalStateException shuttingDown) {
            noteExit();
        }
    }

    private void unhook() {
        try {
            if (finishingHook != null) {
                finishingHook.unregister();
            }
            if (leavingHook != null) {
                Runtime.getRuntime().removeShutdownHook(leavingHook);
            }
        } catch (IllegalStateException shuttingDown) {
            // Whatever runs finds nothing to do.
        }
    }

    private void leaveAtExit() {
        synchronized (this) {
            noteExit();
            settle();
        }
        reports.print();
    }

    private synchronized boolean hasWorkAtExit() {
        if (running.hasSources()) {
            return true;
        }
        for (Answer answer : requests.answers()) {
            if (answer.needsFinishingAtExit()) {
                return true;
            }
        }
        return own != null && !own.all().isEmpty();
    }

    /** On a thread that can be left behind, so that a disk that hangs does not keep the process from ending. */
    private void finishAtExit() {
        Thread finisher = BackgroundThreads.create(LastShutdownHook.NAME, this::finishAll);
        try {
            finisher.start();
            finisher.join(TimeUnit.SECONDS.toMillis(EXIT_SECONDS));
        } catch (OutOfMemoryError noThread) {
            finishAll();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (finisher.isAlive()) {
            reports.add(
                    "the trace was not finished within " + EXIT_SECONDS + " s; its rings stay for 'ringmark recover'");
        }
        synchronized (this) {
            noteExit();
            presence.leave(false);
        }
        reports.print();
    }

    /** Rings that another process drains stay open: it reads them to the last event once this process is gone. */
    private void finishAll() {
        List<OwnRecording> ours;
        List<Answer> unattended = new ArrayList<>();
        OwnRecording fromSettings;
        synchronized (this) {
            ours = own == null ? List.of() : own.all();
            fromSettings = untilExit;
            if (!shutDown) {
                running.stopAllSources();
            }
            for (Answer answer : requests.answers()) {
                if (answer.needsFinishingAtExit()) {
                    requests.close(answer);
                    unattended.add(answer);
                }
            }
        }
        for (Answer answer : unattended) {
            answer.finishNow();
        }
        for (OwnRecording recording : ours) {
            report(recording.stop(), recording.equals(fromSettings));
        }
    }

    /** A service's log stays clean unless someone is watching it or has something to learn. */
    private void report(Summary summary, boolean fromSettings) {
        // Beside the agent, neither instance knows all the events that the options may mean.
        if (!settings.agent().isEmpty()) {
            for (Note note : summary.types().notes()) {
                if (note.kind() == Note.Kind.DOUBT) {
                    reports.add(note.text());
                }
            }
        } else if (fromSettings
                && !settings.options().given().isEmpty()
                && !settings.options().agent().needsAgent()) {
            SelectionCheck.of(settings.options(), registry.types()).all().forEach(reports::add);
        }
        if ((fromSettings && Platform.standardErrorIsTerminal()) || summary.isAlarming()) {
            reports.add(summary.describe());
        }
    }
}
