package dev.ringmark;

import dev.ringmark.spi.MarkCall;
import dev.ringmark.spi.Recorder;
import java.lang.invoke.MutableCallSite;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the recorder, if the service has one. */
final class InstalledRecorder {
    private static final @Nullable Recorder RECORDER = find();

    private InstalledRecorder() {}

    static MutableCallSite defineMarker(String name, String format) {
        return RECORDER == null ? MarkCall.newSite() : RECORDER.defineMarker(name, format);
    }

    private static @Nullable Recorder find() {
        try {
            return ServiceLoader.load(Recorder.class, Recorder.class.getClassLoader())
                    .findFirst()
                    .orElse(null);
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
            System.err.println("ringmark: cannot load the recorder, so markers stay off: " + e);
            return null;
        }
    }
}
