package dev.ringmark.recorder.source;

import dev.ringmark.options.RecordingOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Creates a {@link Source} for each recording that needs one, before its rings exist. */
@FunctionalInterface
public interface SourceFactory {
    /**
     * Returns null if the options need no such source. It must have no side effects, since the recording may still
     * fail.
     *
     * @throws IOException to refuse the recording; the message goes to the requester
     */
    @Nullable
    Source prepare(RecordingOptions options) throws IOException;
}
