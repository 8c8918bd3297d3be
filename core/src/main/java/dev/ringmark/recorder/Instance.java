package dev.ringmark.recorder;

import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingOptions;
import dev.ringmark.spi.MarkCall;
import java.io.IOException;
import java.lang.invoke.MutableCallSite;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** This loaded copy of Ringmark. It comes to life with the first definition or recording, and lets no failure out. */
public final class Instance {
    private static @Nullable Instance instance;

    private final Reports reports = new Reports();
    private final Settings settings;
    private final @Nullable String wrongSetting;
    private final Registry registry = new Registry(reports);
    private @Nullable Recordings recordings;

    private Instance(Settings settings, @Nullable String wrongSetting) {
        this.settings = settings;
        this.wrongSetting = wrongSetting;
    }

    public static synchronized Instance get() {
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
            return settings.enabled() ? recordings().startOwn(output, options) : null;
        } finally {
            reports.print();
        }
    }

    MutableCallSite defineMarker(@Nullable String name, @Nullable String format) {
        try {
            return settings.enabled() || settings.strict() ? registry.define(name, format) : MarkCall.newSite();
        } catch (IllegalArgumentException e) {
            String message = "marker " + name + " stays off: " + e.getMessage();
            if (settings.strict()) {
                throw new IllegalArgumentException("marker " + name + " is wrong: " + e.getMessage(), e);
            }
            registry.reportOnce(name, format, message);
            return MarkCall.newSite();
        } finally {
            reports.print();
        }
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
            recordings = new Recordings(settings, registry, reports);
        }
        return recordings;
    }
}
