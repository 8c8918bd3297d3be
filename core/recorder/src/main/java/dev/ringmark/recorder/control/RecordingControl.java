package dev.ringmark.recorder.control;

import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.DirectoryWatch;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.PendingInterrupt;
import dev.ringmark.recorder.host.Settings;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.Registry;
import dev.ringmark.recorder.registry.RingRecording;
import dev.ringmark.recorder.registry.StateDumps;
import dev.ringmark.recorder.source.SourceFactory;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SiblingRecordings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops this instance's recordings, for requests and for the service itself. Its monitor guards this whole
 * package. No writing thread takes that monitor, and it is not held while the service's code runs.
 */
public final class RecordingControl {

    /** Keeps the wake-ups of a service that is not being recorded under 0.1% of a core. */
    private static final long IDLE_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(80);

    /** Catches changes that leave the directory's modification time as it is, such as a deleted lock file. */
    private static final long REREAD_NS = TimeUnit.MINUTES.toNanos(1);

    private static final long AWAITING_REQUEST_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Settings settings;

    private final StderrMessages messages;
    private final InstanceRegistration registration;
    private final RunningRecordings running;
    private final RequestFollower requests;
    private final DirectoryWatch watch;
    private final ExitHooks hooks;
    private final SummaryReporter summaries;
    private @Nullable InProcessRecordings own;
    private @Nullable InProcessRecording untilExit;

    /** Stays set if the service runs out of heap while reading them, so that the next tick retries. */
    private boolean hasUnreadRequests;

    private boolean swept;

    private boolean shutDown;
    private boolean unusable;

    public RecordingControl(
            Settings settings,
            Registry registry,
            StateDumps stateDumps,
            List<SourceFactory> sources,
            StderrMessages messages) {
        this.settings = settings;

        this.messages = messages;
        hooks = new ExitHooks(messages);
        summaries = new SummaryReporter(settings, registry, messages);
        registration = new InstanceRegistration(settings, messages);
        running = new RunningRecordings(registry, stateDumps, sources, messages);
        requests = new RequestFollower(settings.token(), registration, running, registry, messages);
        watch = new DirectoryWatch(settings.runDirectoryOrDefault().resolve(RunDirectory.REQUESTS), REREAD_NS);
    }

    /** Starts the recordings that are already requested or configured, so that they get the very first event. */
    public synchronized void startAtOnce(boolean hasRequests) {
        hookLeaving();
        Path output = settings.output();
        try {
            if (hasRequests) {
                PendingInterrupt.runWithFlagCleared(() -> {
                    requests.start();
                    return requests;
                });
            }
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            reportNotRecording(e);
        }
        try {
            if (output != null && hooks.isExiting()) {
                throw new IOException(
                        "the first marker or tracepoint was defined when the JVM was already shutting down,"
                                + " too late to finish a trace; define one earlier, or use 'ringmark record'");
            } else if (output != null) {
                untilExit = startInProcess("default", output, settings.options());
            }
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            reportNotRecording(e);
        }
        updateHooks();
    }

    /** Registers in the run directory, where the command that attached this agent looks. The control thread records. */
    public synchronized void enter() {
        try {
            hookLeaving();
            registration.enter();
        } catch (IOException e) {
            reportNotRecording(e);
        }
    }

    /** Whether this is an attached agent whose work is done. */
    public synchronized boolean mayLeave() {
        return settings.isAttachedAgent() && !shutDown && !hooks.isExiting() && requests.isDoneWith(settings.agent());
    }

    /** Starts a recording with its consumer. */
    public synchronized InProcessRecording startInProcess(String name, Path output, RecordingOptions options)
            throws IOException {
        if (shutDown) {
            throw new IOException("this copy of Ringmark has been shut down");
        }
        hookLeaving();
        InProcessRecordings recordings =
                own == null ? new InProcessRecordings(this, registration, running, messages, this::updateHooks) : own;
        own = recordings;
        try {
            return PendingInterrupt.runWithFlagCleared(() -> recordings.start(name, output.toAbsolutePath(), options));
        } finally {
            updateHooks();
        }
    }

    /** This instance's running flight recorders, whoever started them. */
    public synchronized List<FlightRecorder> flightRecorders() throws IOException {
        List<FlightRecorder> recorders = new ArrayList<>();
        for (RingRecording recording : running.all()) {
            InProcessRecording ours = own == null ? null : own.find(recording);
            if (ours != null && recording.files().info().overwrites()) {
                recorders.add(ours.flightRecorder());
            }
        }
        for (RequestedRecording requested : requests.requestedRecordings()) {
            RecordingFiles files = requested.recording().files();
            if (files.info().overwrites() && !files.rings().isClosed()) {
                recorders.add(requested.flightRecorder());
            }
        }
        return recorders;
    }

    /** The flight recorders of this process's other instances. */
    public synchronized List<RecordingFiles> siblingRecordings() {
        try {
            return SiblingRecordings.allBeside(registration.runDirectory(), registration.info());
        } catch (IOException unusable) {
            return List.of();
        }
    }

    /** How long to sleep before the next {@link #tick}. */
    public synchronized long pauseNs() {
        if (hooks.hasFinishingHook() || hooks.isExiting()) {
            return RingFile.TICK_NS;
        }
        return requests.expectsRequest() ? AWAITING_REQUEST_PAUSE_NS : IDLE_PAUSE_NS;
    }

    /** One duty cycle of the control thread. Returns false after shutdown. Most idle ticks cost one {@code stat}. */
    public synchronized boolean tick() {
        if (shutDown) {
            return false;
        }
        registration.renewIfDue();
        hasUnreadRequests |= watch.isDue();
        if (hasUnreadRequests || hooks.hasFinishingHook() || hooks.isExiting()) {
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
                updateHooks();
            }
        }
        return true;
    }

    /** Ends every recording, and leaves no thread, hook or file of this instance. */
    public void shutDown() {
        synchronized (this) {
            shutDown = true;
            requests.requestedRecordings().forEach(requests::close);
        }
        finishAll();
        synchronized (this) {
            hooks.removeAll();
            registration.leave(true);
        }
        messages.print();
    }

    private void readRequests() throws IOException {
        hookLeaving();
        if (!hooks.isExiting()) {
            registration.enter();
        }
        if (!hooks.isExiting() || !running.isEmpty()) {
            requests.follow(!hooks.isExiting());
        }
        unusable = false;
        if (!swept && !hooks.isExiting()) {
            swept = true;
            registration.sweep();
        }
    }

    /** Reports each distinct cause once. */
    private void reportNotRecording(Throwable cause) {
        unusable = true;
        messages.addOnce("not recording: " + PrivateFiles.describe(cause));
    }

    /** Keeps the finishing hook exactly while there are recordings. During exit, deregisters once none is left. */
    private void updateHooks() {
        boolean busy = (own != null && !own.all().isEmpty())
                || !requests.requestedRecordings().isEmpty();
        if (busy && !shutDown) {
            hooks.addFinishingHook(this::hasWorkAtExit, this::finishAtExit);
        } else if (!busy && hooks.hasFinishingHook()) {
            hooks.removeFinishingHook();
            registration.forgetDeleted();
        }
        if (!busy && hooks.isExiting()) {
            registration.leave(false);
        }
    }

    private void hookLeaving() {
        hooks.addLeavingHook(this::leaveAtExit);
    }

    private void leaveAtExit() {
        synchronized (this) {
            hooks.noteExit();
            updateHooks();
        }
        messages.print();
    }

    private synchronized boolean hasWorkAtExit() {
        if (running.hasSources()) {
            return true;
        }
        for (RequestedRecording requested : requests.requestedRecordings()) {
            if (requested.needsFinishingAtExit()) {
                return true;
            }
        }
        return own != null && !own.all().isEmpty();
    }

    private void finishAtExit() {
        hooks.runWithTimeLimit(this::finishAll);
        synchronized (this) {
            hooks.noteExit();
            registration.leave(false);
        }
        messages.print();
    }

    /** Rings that another process drains stay open: it reads them to the last event after this process has exited. */
    private void finishAll() {
        List<InProcessRecording> ours;
        List<RequestedRecording> unattended = new ArrayList<>();
        InProcessRecording fromSettings;
        synchronized (this) {
            ours = own == null ? List.of() : own.all();
            fromSettings = untilExit;
            if (!shutDown) {
                running.stopAllSources();
            }
            for (RequestedRecording requested : requests.requestedRecordings()) {
                if (requested.needsFinishingAtExit()) {
                    requests.close(requested);
                    unattended.add(requested);
                }
            }
        }
        for (RequestedRecording requested : unattended) {
            requested.finishNow();
        }
        for (InProcessRecording recording : ours) {
            summaries.report(recording.stop(), recording.equals(fromSettings));
        }
    }
}
