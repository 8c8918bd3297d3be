package dev.ringmark.recording;

import dev.ringmark.Level;
import dev.ringmark.RequestContext;
import dev.ringmark.StateDump;
import dev.ringmark.filter.NearestNames;
import dev.ringmark.format.Durations;
import dev.ringmark.options.EventOptions;
import dev.ringmark.options.EventSelection;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.Instance;
import dev.ringmark.recorder.control.InProcessRecording;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.WhenFull;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records this process's events to a trace, with no other process.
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
    private final @Nullable InProcessRecording running;

    private Recording(Path output, @Nullable InProcessRecording running) {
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

    /**
     * The new directory that holds this recording's trace; with {@code RINGMARK_ENABLED=false}, the output as given.
     */
    public Path directory() {
        return running == null ? output : running.directory();
    }

    /**
     * Ends the recording and finishes its trace. Every selected event whose call returned before this one is in the
     * trace or counted as lost. Calling it again gives the same result.
     */
    public RecordingSummary stop() {
        return running == null ? RecordingSummary.ofNothing(output) : new RecordingSummary(running.stop());
    }

    /**
     * Saves what a flight recorder's rings hold as a new trace, after running the {@link StateDump}s on this thread. It
     * blocks no writer, and the recording goes on. An agent that is a flight recorder with the same output directory
     * takes a snapshot too.
     *
     * @throws IllegalStateException if the recording has ended, or does not {@linkplain Builder#overwrite overwrite}
     */
    public RecordingSummary snapshot() throws IOException {
        if (running == null) {
            return RecordingSummary.ofNothing(output);
        }
        return new RecordingSummary(Instance.get().snapshot(running.flightRecorder()));
    }

    /**
     * Finishes the current chunk, with the events so far, and starts the next. It takes about a fifth of a second.
     *
     * @throws IllegalStateException if the recording has ended, or overwrites
     */
    public void rotate() throws IOException, InterruptedException {
        if (running != null) {
            running.rotate();
        }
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

        /**
         * Selects events by name; by default all but those of level debug. {@code *} stands for any text, and a leading
         * {@code !} excludes.
         */
        public Builder events(String... patterns) {
            options = options.withEvents(EventSelection.parse(List.of(patterns)));
            return this;
        }

        /** The minimum level. By default it is debug if a pattern names what is wanted, and otherwise info. */
        public Builder level(Level least) {
            return set(OptionKey.LEVEL, least.name());
        }

        /** Writes only the matching spans that last at least this long, each as one event. A later call wins. */
        public Builder threshold(String pattern, Duration least) {
            for (String each : EventSelection.parse(List.of(pattern)).patterns()) {
                options = options.adding(OptionKey.THRESHOLD, each + "=" + Durations.saturatedNs(least) + "ns");
            }
            return this;
        }

        /** Whether each event carries the id from {@link RequestContext}, for 16 more bytes; not by default. */
        public Builder traceIds(boolean wanted) {
            return set(OptionKey.CONTEXT, wanted ? EventOptions.TRACE_ID_CONTEXT : null);
        }

        /** Records only the events that pass, as in {@code qty > 100 && symbol == "AB*"}. */
        public Builder filter(String filter) {
            return set(OptionKey.FILTER, filter);
        }

        /**
         * Makes it a flight recorder: it keeps the latest events in memory, and writes only snapshots and a last one.
         */
        public Builder overwrite() {
            return set(OptionKey.WHEN_FULL, WhenFull.OVERWRITE.label());
        }

        /**
         * Sets any option of {@code ringmark record}, under its name and in its syntax, as in
         * {@code option("max-size", "1g")} or {@code option("trigger", "db:query over 50ms")}. One that is a list is
         * added to.
         */
        public Builder option(String name, String value) {
            List<String> names = new ArrayList<>();
            for (OptionKey key : OptionKey.values()) {
                if (key.label()
                        .equalsIgnoreCase(name.strip().replaceFirst("^--", "").replace('_', '-'))) {
                    options = options.adding(key, value);
                    return this;
                }
                names.add(key.label());
            }
            throw new IllegalArgumentException(
                    "there is no option \"" + name + "\"" + NearestNames.suggest(name, names));
        }

        /** {@link Buffers#PER_CORE} by default. */
        public Builder buffers(Buffers buffers) {
            return set(OptionKey.BUFFERS, buffers.name());
        }

        /** The memory for all rings together, from 64 KiB to 1 GiB; 32 MiB by default. */
        public Builder bufferSize(long bytes) {
            return set(OptionKey.BUFFER_SIZE, Long.toString(RingPlan.checkSize(bytes)));
        }

        /**
         * Starts recording. When this returns, what is selected is enabled and the {@link StateDump}s have run on this
         * thread. What is defined later joins in.
         *
         * @throws IOException if the rings or the trace cannot be created, or a setting is wrong
         * @throws IllegalArgumentException if the options contradict each other
         */
        public Recording start() throws IOException {
            return new Recording(output, Instance.get().record(output, options.checked()));
        }

        private Builder set(OptionKey key, @Nullable String text) {
            options = options.with(key, text);
            return this;
        }
    }
}
