package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.files.TraceFinder.TraceFiles;
import dev.ringmark.decoder.layout.TraceLayout;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One trace directory as it was when it was found. Its layout is null if that is too large to keep until it is read.
 */
public record StoredTrace(TraceFiles files, @Nullable TraceLayout keptLayout) {
    /** Null if the trace can no longer be read, which is reported. */
    public @Nullable TraceLayout layout(DecodingContext decoding, Consumer<Damage> damage) {
        TraceLayout layout = keptLayout != null ? keptLayout : decoding.layouts.of(files.metadata(), damage);
        if (files.isDeleted()) {
            damage.accept(new Damage(files.directory(), Damage.WHOLE_FILE, "it was deleted before it could be read"));
            return null;
        }
        return layout;
    }
}
