package dev.ringmark.cli.live;

import dev.ringmark.cli.record.RecordingFlags;
import dev.ringmark.cli.record.ServiceFlags;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.format.Durations;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of the commands that follow services or growing traces. */
final class LiveOptions {
    /** The options for stored traces, which do not apply since these commands store nothing. */
    private static final List<OptionKey> STORAGE = List.of(
            OptionKey.TRIGGER,
            OptionKey.TRIGGER_INTERVAL,
            OptionKey.ROTATE_SIZE,
            OptionKey.ROTATE_EVERY,
            OptionKey.MAX_SIZE,
            OptionKey.MAX_AGE);

    @Mixin
    FormatOption form = new FormatOption();

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "End after this time, as in 30s.")
    @Nullable
    String duration;

    @Mixin
    ServiceFlags services = new ServiceFlags();

    @Mixin
    RecordingFlags recording = new RecordingFlags();

    @Parameters(paramLabel = "DIR", description = "Follow the traces being written here, instead of services.")
    List<Path> directories = new ArrayList<>();

    /** Hides the storage options. They are still parsed, so that whoever gives one is told why it does not apply. */
    static CommandLine withoutStorageHelp(Object command) {
        CommandLine line = new CommandLine(command);
        CommandSpec spec = line.getCommandSpec();
        for (OptionKey key : STORAGE) {
            OptionSpec option = spec.findOption("--" + key.label());
            spec.remove(option).addOption(option.toBuilder().hidden(true).build());
        }
        OptionSpec whenFull = spec.findOption("--" + OptionKey.WHEN_FULL.label());
        String policies = "What a writer does when the rings are full: discard (default) or block[:TIME].";
        spec.remove(whenFull)
                .addOption(whenFull.toBuilder().description(policies).build());
        return line;
    }

    long durationNs() {
        return duration == null ? Long.MAX_VALUE : positiveNs("--duration", duration);
    }

    /** Throws {@link IllegalArgumentException} for an option that is wrong, or that does not apply. */
    RecordingOptions recordingOptions(CommandSpec command) {
        for (OptionKey key : STORAGE) {
            if (command.commandLine().getParseResult().hasMatchedOption("--" + key.label())) {
                throw keepsNothing(command, "--" + key.label());
            }
        }
        RecordingOptions options = recording.toOptions();
        if (options.storage().whenFull().overwrite()) {
            throw keepsNothing(command, "--when-full overwrite");
        }
        if (!directories.isEmpty() && !(services.isEmpty() && options.given().isEmpty())) {
            throw new IllegalArgumentException("what " + directories.get(0) + " holds is up to the recording that"
                    + " writes it; give either DIR, or options that select services and events");
        }
        return options;
    }

    static long positiveNs(String flag, String text) {
        try {
            long ns = Durations.parseNs(text);
            if (ns == 0) {
                throw new IllegalArgumentException("it must be more than 0");
            }
            return ns;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(flag + ": " + e.getMessage(), e);
        }
    }

    private static IllegalArgumentException keepsNothing(CommandSpec command, String flag) {
        return new IllegalArgumentException(
                flag + " does not apply, since " + command.name() + " keeps nothing; use record or start for that");
    }
}
