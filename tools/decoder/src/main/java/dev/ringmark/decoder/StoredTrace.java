package dev.ringmark.decoder;

import dev.ringmark.decoder.TraceFinder.TraceFiles;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One trace directory as it was when it was found. Its layout is null if that is too large to keep until its turn. */
record StoredTrace(TraceFiles files, @Nullable TraceLayout keptLayout) {
    /** Null if the trace can no longer be read, which is reported. */
    @Nullable
    TraceLayout layout(Decoding decoding, Consumer<Damage> damage) {
        TraceLayout layout = keptLayout != null ? keptLayout : decoding.layouts.of(files.metadata(), damage);
        if (files.isDeleted()) {
            damage.accept(new Damage(files.directory(), Damage.WHOLE_FILE, "it was deleted before it could be read"));
            return null;
        }
        return layout;
    }
}
