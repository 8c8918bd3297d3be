package dev.ringmark.spi;

import dev.ringmark.Attachment;
import dev.ringmark.probe.Probe;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The no-op recorder, used when only the API is on the class path. */
final class NoRecorder implements Recorder {
    @Override
    public boolean isActive() {
        return false;
    }

    @Override
    public CallSites defineMarker(@Nullable String name, @Nullable String format, @Nullable Attributes attributes) {
        return new CallSites(null);
    }

    @Override
    public CallSites defineTracepoint(
            @Nullable String name,
            @Nullable Class<?> type,
            MethodHandles.@Nullable Lookup lookup,
            @Nullable Attributes attributes) {
        return new CallSites(null);
    }

    @Override
    public <T> Attachment attach(@Nullable String name, @Nullable Class<T> type, @Nullable Consumer<? super T> probe) {
        return NoOp.INSTANCE;
    }

    @Override
    public <T> Attachment feed(
            String name, Class<T> type, @Nullable CallSites marker, @Nullable Consumer<? super T> probe) {
        return NoOp.INSTANCE;
    }

    @Override
    public Attachment attach(@Nullable String patterns, @Nullable Probe probe) {
        return NoOp.INSTANCE;
    }

    @Override
    public Attachment addStateDump(@Nullable Runnable callback) {
        return NoOp.INSTANCE;
    }
}
