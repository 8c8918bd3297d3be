package dev.ringmark.cli;

import dev.ringmark.ring.ByteSizes;
import dev.ringmark.rundir.EventSelection;
import dev.ringmark.rundir.OptionKey;
import dev.ringmark.rundir.RecordingOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a recording asks of a service. */
final class RecordingFlags {
    @Option(
            names = {"-e", "--events"},
            paramLabel = "PATTERN",
            description = "Record only events with such a name. * stands for any text, a leading ! excludes, and"
                    + " commas separate patterns. Default: all but debug events.")
    List<String> events = new ArrayList<>();

    @Option(
            names = {"-x", "--exclude"},
            paramLabel = "PATTERN",
            description = "Leave out events with such a name.")
    List<String> exclusions = new ArrayList<>();

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "The least level: debug, info, warn or error. Default: debug with -e, otherwise info.")
    @Nullable
    String level;

    @Option(
            names = "--threshold",
            paramLabel = "[PATTERN=]TIME",
            description = "Write only spans that last at least this long, each as one event; off for begin and end"
                    + " events. The last that matches wins.")
    List<String> thresholds = new ArrayList<>();

    @Option(
            names = "--context",
            paramLabel = "KIND",
            description = "trace-id stores the request's id with each event. Default: none.")
    @Nullable
    String context;

    @Option(
            names = "--buffers",
            paramLabel = "KIND",
            description = "Which ring a thread tries first: per-core (default) or per-thread.")
    String buffers = RecordingOptions.DEFAULTS.storage().buffers().toString();

    @Option(
            names = "--buffer-size",
            paramLabel = "SIZE",
            description = "Shared memory for each JVM's rings, from 64k to 1g. Default: ${DEFAULT-VALUE}.")
    String bufferSize = ByteSizes.format(RecordingOptions.DEFAULTS.storage().bufferBytes());

    /** Throws {@link IllegalArgumentException} for the first that is wrong. */
    RecordingOptions toOptions() {
        RecordingOptions options = RecordingOptions.DEFAULTS
                .withEvents(EventSelection.parse(events).excluding(exclusions))
                .with(OptionKey.LEVEL, level)
                .with(OptionKey.CONTEXT, context)
                .with(OptionKey.BUFFERS, buffers)
                .with(OptionKey.BUFFER_SIZE, bufferSize);
        for (String threshold : thresholds) {
            options = options.adding(OptionKey.THRESHOLD, threshold);
        }
        return options;
    }
}
