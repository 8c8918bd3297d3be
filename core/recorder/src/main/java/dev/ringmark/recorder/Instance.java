package dev.ringmark.recorder;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.consumer.PendingSnapshot;
import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.format.SnapshotCause.Reason;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.control.InProcessRecording;
import dev.ringmark.recorder.control.RecordingControl;
import dev.ringmark.recorder.host.PendingInterrupt;
import dev.ringmark.recorder.host.Settings;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.ProbeModules;
import dev.ringmark.recorder.registry.Registry;
import dev.ringmark.recorder.registry.StateDumps;
import dev.ringmark.recorder.source.SourceFactory;
import dev.ringmark.recorder.writer.FailureText;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SiblingRecordings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One loaded copy of Ringmark, created by the first definition or recording. No failure in it reaches the service. */
public final class Instance {
    private static @Nullable Instance instance;

    private final StderrMessages messages = new StderrMessages();
    private final Settings settings;
    private final @Nullable String wrongSetting;
    private final List<SourceFactory> sources;
    private final Registry registry = new Registry(messages);
    private final StateDumps stateDumps = new StateDumps(messages);
    private final AtomicBoolean modulesWanted = new AtomicBoolean(true);
    private @Nullable RecordingControl control;
    private @Nullable Thread controlThread;

    private Instance(Settings settings, @Nullable String wrongSetting, List<SourceFactory> sources) {
        this.sources = sources;
        this.settings = settings;
        this.wrongSetting = wrongSetting;
    }

    public static Instance get() {
        Instance only = getOrCreate();
        // With no lock held: a module may load classes that other threads are initializing, which define markers.
        if (only.settings.enabled() && only.modulesWanted.getAndSet(false)) {
            ProbeModules.installAll(only.messages);
        }
        return only;
    }

    /**
     * Creates this copy as the agent's instance. Call it before anything else in its class loader uses Ringmark.
     *
     * @param role as in {@link InstanceInfo#agent}
     * @throws IllegalArgumentException if a setting is wrong
     */
    public static void startAgent(Properties properties, String role, List<SourceFactory> sources) {
        Instance agent = new Instance(Settings.read(properties, System.getenv()).asAgent(role), null, sources);
        synchronized (Instance.class) {
            instance = agent;
        }
        if (agent.settings.enabled()) {
            agent.start();
        }
        agent.messages.print();
    }

    private static synchronized Instance getOrCreate() {
        if (instance == null) {
            try {
                instance = new Instance(Settings.read(System.getProperties(), System.getenv()), null, List.of());
            } catch (IllegalArgumentException | SecurityException | LinkageError e) {
                String reason = e instanceof LinkageError
                        ? FailureText.describe(Objects.requireNonNullElse(e.getCause(), e))
                        : String.valueOf(e.getMessage());
                instance = new Instance(Settings.OFF, reason, List.of());
                instance.messages.add(reason + "; markers stay off");
            }
            if (instance.settings.enabled()) {
                instance.start();
            }
        }
        return instance;
    }

    /** Starts a recording that threads of this process consume, or returns null if Ringmark is switched off. */
    public @Nullable InProcessRecording record(Path output, RecordingOptions options) throws IOException {
        try {
            if (wrongSetting != null) {
                throw new IOException(wrongSetting);
            }
            if (!settings.enabled()) {
                return null;
            }
            if (options.agent().needsAgent()) {
                throw new IllegalArgumentException(
                        "the options auto, method and jvm are the agent's; use 'ringmark record' or -javaagent");
            }
            InProcessRecording recording = control().startInProcess("api", output, options);
            stateDumps.runAll();
            return recording;
        } finally {
            messages.print();
        }
    }

    /** Takes a snapshot of each flight recorder in this process, whoever started it. */
    public List<Summary> snapshotAll() throws IOException {
        return settings.enabled()
                ? PendingInterrupt.runWithFlagCleared(
                        () -> snapshot(control().flightRecorders(), control().siblingRecordings()))
                : List.of();
    }

    /** Takes a snapshot of that one, which it returns, and of its siblings in this process's other instances. */
    public Summary snapshot(FlightRecorder recorder) throws IOException {
        return PendingInterrupt.runWithFlagCleared(
                        () -> snapshot(List.of(recorder), SiblingRecordings.of(recorder.recording())))
                .get(0);
    }

    /** This instance's state dumps run on this thread. */
    private List<Summary> snapshot(List<FlightRecorder> own, List<RecordingFiles> siblings) throws IOException {
        List<PendingSnapshot> pending = new ArrayList<>();
        for (FlightRecorder recorder : own) {
            pending.add(recorder.prepareSnapshot(Reason.API, false));
        }
        for (RecordingFiles sibling : siblings) {
            if (Recovery.reachesOutput(sibling)) {
                pending.add(FlightRecorder.inPlace(sibling, messages::add).prepareSnapshot(Reason.API, true));
            } else {
                messages.addOnce("no snapshot of recording " + sibling.info().name() + ", which goes to "
                        + sibling.info().output() + ", since this process lacks that");
            }
        }
        if (!own.isEmpty()) {
            stateDumps.runAll();
        }
        PendingSnapshot.takeAll(pending);
        List<Summary> snapshots = new ArrayList<>();
        for (PendingSnapshot taken : pending) {
            snapshots.add(taken.result());
        }
        return snapshots;
    }

    public void shutDown() {
        if (settings.enabled()) {
            RecordingControl ending = control();
            PendingInterrupt.runWithFlagCleared(() -> {
                ending.shutDown();
                return ending;
            });
            awaitControlThread();
        }
    }

    Settings settings() {
        return settings;
    }

    StderrMessages messages() {
        return messages;
    }

    Registry registry() {
        return registry;
    }

    StateDumps stateDumps() {
        return stateDumps;
    }

    /** Unless something is to be recorded from the first event, all work is left to the control thread. */
    private void start() {
        try {
            File requests = settings.runDirectoryOrDefault()
                    .resolve(RunDirectory.REQUESTS)
                    .toFile();
            String[] entries = requests.list();
            boolean hasRequests = settings.token() != null || (entries != null && entries.length > 0);
            Thread thread = BackgroundThreads.createRestarting("ringmark-control", new ControlLoop());
            thread.start();
            synchronized (this) {
                controlThread = thread;
                if (settings.isAttachedAgent()) {
                    control().enter();
                } else if (hasRequests || settings.output() != null) {
                    control().startAtOnce(hasRequests);
                }
            }
            if (settings.output() != null && settings.options().agent().needsAgent() && !hasAgent()) {
                messages.add("RINGMARK_METHOD and RINGMARK_JVM have no effect without -javaagent:ringmark-agent.jar");
            }
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            messages.add("not recording: " + PrivateFiles.describe(e));
        }
    }

    private static boolean hasAgent() {
        return ClassLoader.getSystemResource("dev/ringmark/agent/Agent.class") != null;
    }

    private synchronized RecordingControl control() {
        if (control == null) {
            control = new RecordingControl(settings, registry, stateDumps, sources, messages);
        }
        return control;
    }

    /** An application server reports a thread that outlives undeployment as a leak. */
    private void awaitControlThread() {
        Thread thread;
        synchronized (this) {
            thread = controlThread;
        }
        try {
            if (thread != null && !thread.equals(Thread.currentThread())) {
                LockSupport.unpark(thread);
                thread.join(TimeUnit.SECONDS.toMillis(1));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Not a lambda, since bootstrapping the first one would slow the service's startup. */
    private final class ControlLoop implements Runnable {
        @Override
        public void run() {
            boolean more = true;
            long pauseNs = RingFile.TICK_NS;
            while (more) {
                try {
                    BackgroundThreads.pause(pauseNs);
                    more = control().tick();
                    if (control().mayLeave()) {
                        control().shutDown();
                        more = false;
                    }
                    pauseNs = control().pauseNs();
                    messages.print();
                } catch (NoClassDefFoundError loaderClosed) {
                    // An application server has closed this class loader. Running recordings go on until exit.
                } catch (RuntimeException | LinkageError | VirtualMachineError e) {
                    // Such as an OutOfMemoryError in the service, which may be temporary.
                    reportFailure(e);
                }
            }
        }

        private void reportFailure(Throwable failure) {
            try {
                messages.addOnce("tending the recordings failed: " + PrivateFiles.describe(failure));
            } catch (OutOfMemoryError stillNoHeap) {
                // The next failure is reported instead.
            }
        }
    }
}
