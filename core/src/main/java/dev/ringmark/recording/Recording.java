package dev.ringmark.recording;

import dev.ringmark.consumer.Summary;
import dev.ringmark.recorder.Instance;
import dev.ringmark.recorder.OwnRecording;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.rundir.EventSelection;
import dev.ringmark.rundir.RecordingOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records this process's markers to a trace, with no other process.
 *
 * <pre>{@code
 * try (Recording recording = Recording.start(Path.of("traces"), "shop:*")) {
 *     runTheShop();
 * }
 * }</pre>
 *
 * <p>Several recordings may run at once. One that is still running when the JVM exits is finished then.
 */
public final class Recording implements AutoCloseable {
    private final Path output;

    /** Null while Ringmark is switched off. */
    private final @Nullable OwnRecording running;

    private Recording(Path output, @Nullable OwnRecording running) {
        this.output = output;
        this.running = running;
    }

    /** Short for {@code builder(output).events(patterns).start()}. */
    public static Recording start(Path output, String... patterns) throws IOException {
        return builder(output).events(patterns).start();
    }

    /** Prepares a recording that adds a new directory to {@code output}, and changes nothing that is already there. */
    public static Builder builder(Path output) {
        return new Builder(output);
    }

    /** The new directory that holds this recording's trace; with {@code RINGMARK_ENABLED=false}, the output as given. */
    public Path directory() {
        return running == null ? output : running.directory();
    }

    /**
     * Ends the recording and finishes its trace. Every selected event whose call returned before this one is in the
     * trace or counted as lost. Calling it again gives the same result.
     */
    public RecordingSummary stop() {
        if (running == null) {
            return new RecordingSummary(output, 0, 0, 0, "nothing was recorded, because Ringmark is switched off");
        }
        Summary summary = running.stop();
        return new RecordingSummary(
                summary.directory(), summary.events(), summary.lost(), summary.bytes(), summary.describe());
    }

    /** The same as {@link #stop}. */
    @Override
    public void close() {
        stop();
    }

    /** Which ring a thread tries first. */
    public enum Buffers {
        /** Threads share as many rings as there are cores, which keeps the trace's streams few. */
        PER_CORE,
        /** Each thread keeps a ring of its own, until there are more threads than rings. */
        PER_THREAD
    }

    /** The options of a recording. Each method throws {@link IllegalArgumentException} for a wrong value. */
    public static final class Builder {
        private final Path output;
        private RecordingOptions options = RecordingOptions.DEFAULTS;

        private Builder(Path output) {
            this.output = output;
        }

        /** Selects events by name; all by default. {@code *} stands for any text, and a leading {@code !} excludes. */
        public Builder events(String... patterns) {
            options = new RecordingOptions(
                    EventSelection.parse(List.of(patterns)), options.buffers(), options.bufferBytes());
            return this;
        }

        /** {@link Buffers#PER_CORE} by default. */
        public Builder buffers(Buffers buffers) {
            options = new RecordingOptions(options.events(), RingChoice.valueOf(buffers.name()), options.bufferBytes());
            return this;
        }

        /** The memory for all rings together, from 64 KiB to 1 GiB; 32 MiB by default. */
        public Builder bufferSize(long bytes) {
            options = new RecordingOptions(options.events(), options.buffers(), bytes);
            return this;
        }

        /**
         * Starts recording. Selected markers are enabled when this returns, and those defined later join in.
         *
         * @throws IOException if the rings or the trace cannot be created, or a setting is wrong
         */
        public Recording start() throws IOException {
            return new Recording(output, Instance.get().record(output, options));
        }
    }
}
