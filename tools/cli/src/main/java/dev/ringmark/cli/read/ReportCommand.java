package dev.ringmark.cli.read;

import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "report",
        description = {
            "Write one HTML file with a time line, rates, latencies and events.",
            "",
            "The page works offline and stays under 20 MiB. Of a large trace it holds exact counts, the slowest spans"
                    + " and a sample of the rest, and says so. The file's path is printed.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark report traces", "  xdg-open \"$(ringmark report traces -o incident.html)\""})
public final class ReportCommand implements Callable<Integer> {
    private static final String OUTPUT = "--output";

    private final Terminal terminal;

    @Mixin
    HelpOption help = new HelpOption();

    @Option(
            names = {"-o", OUTPUT},
            paramLabel = "FILE",
            description = "Write to FILE, or to standard output for '-'. Only an HTML file is replaced. Default: a new"
                    + " ringmark-report.html here.")
    @Nullable
    Path output;

    @Mixin
    TraceOptions options = new TraceOptions();

    @Spec
    @Nullable
    CommandSpec spec;

    public ReportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ReportJob job = new ReportJob(options.directories, selection(), output, terminal);
        return job.finish(TraceReading.run(options, terminal, job), "");
    }

    /** The selecting options as typed, which are all but the output option. */
    private String selection() {
        StringJoiner words = new StringJoiner(" ");
        List<OptionSpec> given =
                spec == null ? List.of() : spec.commandLine().getParseResult().matchedOptions();
        for (OptionSpec option : given.stream().distinct().toList()) {
            if (!option.longestName().equals(OUTPUT)) {
                option.originalStringValues().forEach(value -> words.add(option.longestName() + " " + value));
            }
        }
        return words.toString();
    }
}
