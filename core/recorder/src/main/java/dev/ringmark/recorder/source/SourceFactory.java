package dev.ringmark.recorder.source;

import dev.ringmark.options.RecordingOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Looks at each recording before it has rings. */
@FunctionalInterface
public interface SourceFactory {
    /**
     * Returns null if the options ask nothing of it. It changes nothing yet, since the recording may still fail.
     *
     * @throws IOException to refuse the recording, with the reason for whoever asked
     */
    @Nullable
    Source prepare(RecordingOptions options) throws IOException;
}
