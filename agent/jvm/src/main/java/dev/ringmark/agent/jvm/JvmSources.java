package dev.ringmark.agent.jvm;

import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceFactory;
import dev.ringmark.rundir.RecordingOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Follows the option {@code jvm}. */
public final class JvmSources implements SourceFactory {
    @Override
    public @Nullable Source prepare(RecordingOptions options) throws IOException {
        if (options.agent().jvm().isEmpty()) {
            return null;
        }
        throw new IOException("this build has no JVM events");
    }
}
