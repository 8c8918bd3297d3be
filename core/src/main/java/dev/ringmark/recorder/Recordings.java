package dev.ringmark.recorder;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.DrainThreads;
import dev.ringmark.consumer.OutputDirectory;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.TraceWriter;
import dev.ringmark.rundir.EventSelection;
import dev.ringmark.rundir.Platform;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Starts, tends and stops this instance's recordings. With none running it has no thread, hook or file. */
final class Recordings {
    /** A half-filled packet is handed to the consumer within two of these. */
    private static final long TICK_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Registry registry;
    private final StateDumps stateDumps;
    private final Reports reports;
    private final RingAllocator allocator;
    private final List<RingRecording> running = new ArrayList<>();
    private final Map<RingRecording, OwnRecording> own = new HashMap<>();
    private @Nullable OwnRecording untilExit;
    private EventSelection untilExitEvents = EventSelection.ALL;
    private @Nullable DrainThreads drainThreads;
    private @Nullable Thread controlThread;
    private @Nullable LastShutdownHook hook;
    private boolean failureReported;

    Recordings(Settings settings, Registry registry, StateDumps stateDumps, Reports reports) {
        this.registry = registry;
        this.stateDumps = stateDumps;
        this.reports = reports;
        allocator = new RingAllocator(settings, reports);
    }

    /** Starts the recording that another process asked for under this name and will drain. */
    synchronized void startRequested(String name) throws IOException {
        prepare();
        switchOn(PendingInterrupt.setAsideFor(() -> allocator.allocateRequested(name)));
    }

    /** Starts a recording that only the end of the process will stop. */
    synchronized void startUntilExit(Path output, RecordingOptions options) throws IOException {
        prepare();
        if (hook == null) {
            throw new IOException(
                    "the first marker or tracepoint was defined when the JVM was already shutting down, too late to"
                            + " finish a trace; define one earlier, or use 'ringmark record'");
        }
        untilExit = startOwn(output, options);
        untilExitEvents = options.events();
    }

    /** Starts a recording with its consumer. */
    synchronized OwnRecording startOwn(Path output, RecordingOptions options) throws IOException {
        prepare();
        DrainThreads threads = drainThreads == null ? DrainThreads.start(reports::add) : drainThreads;
        drainThreads = threads;
        return PendingInterrupt.setAsideFor(() -> startDrainedBy(threads, output.toAbsolutePath(), options));
    }

    private OwnRecording startDrainedBy(DrainThreads threads, Path output, RecordingOptions options)
            throws IOException {
        OutputDirectory.prepare(output);
        RingRecording recording = allocator.allocateOwn(output, options);
        TraceWriter writer;
        try {
            writer = TraceWriter.create(recording.files(), output, reports::add);
        } catch (IOException e) {
            recording.files().remove();
            retireIfIdle();
            throw new IOException("cannot start a trace in " + output + ": " + PrivateFiles.describe(e), e);
        }
        threads.add(writer);
        OwnRecording started = new OwnRecording(writer.directory(), reports, () -> {
            try {
                switchOff(recording);
                return threads.finish(writer);
            } finally {
                forget(recording);
            }
        });
        own.put(recording, started);
        switchOn(recording);
        return started;
    }

    /** Does what may fail before any rings exist. If none follow, the control thread retires at its first tick. */
    private void prepare() {
        Rehearsal.runOnce();
        if (controlThread == null) {
            Thread thread = BackgroundThreads.create("ringmark-control", this::tend);
            thread.start();
            controlThread = thread;
            hook = LastShutdownHook.register(this::hasOwn, this::finishAtExit);
        }
    }

    private void switchOn(RingRecording recording) {
        running.add(recording);
        registry.add(recording);
    }

    private synchronized void switchOff(RingRecording recording) {
        running.remove(recording);
        registry.remove(recording);
        recording.rings().close();
    }

    private synchronized void forget(RingRecording recording) {
        own.remove(recording);
        retireIfIdle();
    }

    private void retireIfIdle() {
        if (own.isEmpty() && drainThreads != null) {
            drainThreads.close();
            drainThreads = null;
        }
        if (own.isEmpty() && running.isEmpty() && allocator.leaveIfDrained() && controlThread != null) {
            LockSupport.unpark(controlThread);
            controlThread = null;
            if (hook != null) {
                hook.unregister();
                hook = null;
            }
        }
    }

    private void tend() {
        do {
            reports.print();
            BackgroundThreads.pause(TICK_NS);
        } while (tick());
    }

    /** Returns false once this thread has been retired. */
    private synchronized boolean tick() {
        if (!Thread.currentThread().equals(controlThread)) {
            return false;
        }
        try {
            for (RingRecording recording : List.copyOf(running)) {
                recording.rings().flush();
                registry.retryDeclarations(recording);
                if (recording.takeStateDumpRequest()) {
                    stateDumps.runAllSoon();
                }
                if (!own.containsKey(recording) && recording.files().rings().isStopRequested()) {
                    switchOff(recording);
                }
            }
            retireIfIdle();
        } catch (RuntimeException | VirtualMachineError e) {
            // Such as the service running out of heap, which may pass.
            if (!failureReported) {
                failureReported = true;
                reports.add("tending the recordings failed: " + PrivateFiles.describe(e));
            }
        }
        return true;
    }

    private synchronized boolean hasOwn() {
        return !own.isEmpty();
    }

    /** Rings that another process drains stay open: it reads them to the last event once this process is gone. */
    private void finishAtExit() {
        List<OwnRecording> unfinished;
        OwnRecording unattended;
        EventSelection unattendedEvents;
        synchronized (this) {
            unfinished = List.copyOf(own.values());
            unattended = untilExit;
            unattendedEvents = untilExitEvents;
        }
        for (OwnRecording recording : unfinished) {
            Summary summary = recording.stop();
            if (recording.equals(unattended)) {
                unattendedEvents.unmatchedWarnings(summary.eventNames()).forEach(reports::add);
            }
            // A service's log stays clean unless someone is watching it or has something to learn.
            boolean watched = recording.equals(unattended) && Platform.standardErrorIsTerminal();
            if (watched || summary.lost() > 0 || !summary.intact()) {
                reports.add(summary.describe());
            }
        }
        reports.print();
    }
}
