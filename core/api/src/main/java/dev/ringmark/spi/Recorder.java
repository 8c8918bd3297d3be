package dev.ringmark.spi;

import dev.ringmark.Attachment;
import dev.ringmark.probe.Probe;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The service provider interface behind markers, tracepoints and probes. It reports null arguments as mistakes. */
public interface Recorder {
    /** The installed one, or one that does nothing. */
    static Recorder get() {
        return InstalledRecorder.RECORDER;
    }

    /** False if everything is off for the life of the process. */
    boolean isActive();

    CallSites defineMarker(@Nullable String name, @Nullable String format, @Nullable Attributes attributes);

    /** Without a {@code lookup}, the record's package must be open to the recorder. */
    CallSites defineTracepoint(
            @Nullable String name,
            @Nullable Class<?> type,
            MethodHandles.@Nullable Lookup lookup,
            @Nullable Attributes attributes);

    <T> Attachment attach(@Nullable String name, @Nullable Class<T> type, @Nullable Consumer<? super T> probe);

    /** Attaches a probe that is called only while the marker is enabled. */
    <T> Attachment feed(String name, Class<T> type, @Nullable CallSites marker, @Nullable Consumer<? super T> probe);

    Attachment attach(@Nullable String patterns, @Nullable Probe probe);

    Attachment addStateDump(@Nullable Runnable callback);
}
