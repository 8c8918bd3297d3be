package dev.ringmark.probe;

import dev.ringmark.Attachment;
import dev.ringmark.Tracepoint;
import dev.ringmark.spi.Recorder;
import java.util.function.Consumer;

/**
 * Attaches probes by name, to what is defined now and to what is defined later. {@link Tracepoint#attach} has the
 * rules.
 */
public final class Probes {
    private Probes() {}

    /**
     * Attaches a probe to every marker and tracepoint whose name matches, of any level.
     *
     * @param patterns separated by commas; {@code *} stands for any text, and a leading {@code !} excludes
     */
    public static Attachment attach(String patterns, Probe probe) {
        return Recorder.get().attach(patterns, probe);
    }

    /** Attaches a probe to the tracepoint with that name and exactly that class. Any other of that name is reported. */
    public static <T extends Record> Attachment attach(String name, Class<T> type, Consumer<? super T> probe) {
        return Recorder.get().attach(name, type, probe);
    }
}
