package dev.ringmark.recorder;

import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** This loaded copy of Ringmark. It comes to life with the first definition or recording, and lets no failure out. */
public final class Instance {
    private static @Nullable Instance instance;

    private final Reports reports = new Reports();
    private final Settings settings;
    private final @Nullable String wrongSetting;
    private final Registry registry = new Registry(reports);
    private final StateDumps stateDumps = new StateDumps(reports);
    private final AtomicBoolean modulesWanted = new AtomicBoolean(true);
    private @Nullable Recordings recordings;

    private Instance(Settings settings, @Nullable String wrongSetting) {
        this.settings = settings;
        this.wrongSetting = wrongSetting;
    }

    public static Instance get() {
        Instance only = getOrCreate();
        // With no lock held: a module may load classes that other threads are initializing, which define markers.
        if (only.settings.enabled() && only.modulesWanted.getAndSet(false)) {
            ProbeModules.installAll(only.reports);
        }
        return only;
    }

    private static synchronized Instance getOrCreate() {
        if (instance == null) {
            try {
                instance = new Instance(Settings.read(System.getProperties(), System.getenv()), null);
            } catch (IllegalArgumentException | SecurityException e) {
                instance = new Instance(Settings.OFF, e.getMessage());
                instance.reports.add(e.getMessage() + "; markers stay off");
            }
            instance.startRequestedRecordings();
        }
        return instance;
    }

    /** Starts a recording that threads of this process drain, or returns null if Ringmark is switched off. */
    public @Nullable OwnRecording record(Path output, RecordingOptions options) throws IOException {
        try {
            if (wrongSetting != null) {
                throw new IOException(wrongSetting);
            }
            if (!settings.enabled()) {
                return null;
            }
            OwnRecording recording = recordings().startOwn(output, options);
            stateDumps.runAll();
            return recording;
        } finally {
            reports.print();
        }
    }

    Settings settings() {
        return settings;
    }

    Reports reports() {
        return reports;
    }

    Registry registry() {
        return registry;
    }

    StateDumps stateDumps() {
        return stateDumps;
    }

    private void startRequestedRecordings() {
        String token = settings.token();
        Path output = settings.output();
        if (token != null) {
            try {
                recordings().startRequested(token);
            } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
                reportNotRecording(e);
            }
        }
        if (output != null) {
            try {
                recordings().startUntilExit(output, settings.options());
            } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
                reportNotRecording(e);
            }
        }
    }

    private void reportNotRecording(Throwable cause) {
        reports.add("not recording: " + PrivateFiles.describe(cause));
    }

    /** Made on demand, so that a service that nobody records loads none of it and touches no file. */
    private synchronized Recordings recordings() {
        if (recordings == null) {
            recordings = new Recordings(settings, registry, stateDumps, reports);
        }
        return recordings;
    }
}
