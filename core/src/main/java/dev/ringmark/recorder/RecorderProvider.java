package dev.ringmark.recorder;

import dev.ringmark.spi.Recorder;
import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;

/** What {@link java.util.ServiceLoader} finds. */
public final class RecorderProvider implements Recorder {
    public RecorderProvider() {}

    @Override
    public MutableCallSite defineMarker(@Nullable String name, @Nullable String format) {
        return Instance.get().defineMarker(name, format);
    }
}
