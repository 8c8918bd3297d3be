package dev.ringmark.cli.read;

import dev.ringmark.analysis.stats.Breakdown;
import dev.ringmark.analysis.stats.HgrmFiles;
import dev.ringmark.analysis.stats.StatsJson;
import dev.ringmark.analysis.stats.StatsText;
import dev.ringmark.analysis.stats.TraceStats;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.TraceMetadata;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
        name = "stats",
        description = {
            "Count the events, losses and bytes of traces, and time their spans.",
            "",
            "Text shows the totals, then the busiest event names, processes and threads. JSON is one object that lists"
                    + " them all, up to " + TraceStats.MAX_THREADS + " threads.",
            "",
            "Each span name and operation gets its count, failures, p50, p99, p99.9 and maximum. The slowest spans are listed with"
                    + " their times, and those that began and never ended as in flight.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark stats traces",
            "  ringmark stats --histogram --by table -e db:query traces",
            "  ringmark stats --histogram qty --by symbol --from -10s traces",
            "  ringmark stats --hgrm plots traces",
            "  ringmark stats --format json traces | jq .lost"
        })
public final class StatsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    HelpOption help = new HelpOption();

    @Mixin
    FormatOption output = new FormatOption();

    @Option(
            names = "--by",
            paramLabel = "FIELD",
            description = "Count events by the value of this field, or of $thread, $tid or $trace_id.")
    @Nullable
    String by;

    @Option(
            names = "--histogram",
            arity = "0..1",
            paramLabel = "FIELD",
            preprocessor = FieldUnlessDirectory.class,
            description = "Give the percentiles of a numeric field, or without FIELD of the spans' durations; for each"
                    + " value of --by if that is given.")
    @Nullable
    String histogram;

    @Option(
            names = "--hgrm",
            paramLabel = "OUT",
            description = "Also write each distribution to this directory as a .hgrm file, with durations in"
                    + " microseconds. It implies --histogram.")
    @Nullable
    Path hgrm;

    @Option(
            names = {"-n", "--slowest"},
            paramLabel = "COUNT",
            description = "List this many of the slowest spans. Default: 5.")
    int slowest = TraceStats.DEFAULT_SLOWEST;

    @Mixin
    TraceOptions options = new TraceOptions();

    public StatsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Breakdown breakdown;
        try {
            breakdown = checkOptions();
        } catch (IllegalArgumentException e) {
            return TraceReading.wrongUsage(e, terminal);
        }
        return TraceReading.run(options, terminal, cursor -> summarize(cursor, breakdown));
    }

    private Breakdown checkOptions() {
        if (slowest < 0 || slowest > TraceStats.MAX_SLOWEST) {
            throw new IllegalArgumentException("--slowest: it must be from 0 to " + TraceStats.MAX_SLOWEST);
        }
        if (hgrm != null && (Files.isRegularFile(hgrm) || Files.exists(hgrm.resolve(TraceMetadata.FILE_NAME)))) {
            throw new IllegalArgumentException(
                    "--hgrm: " + hgrm + " is a file or a trace; name a directory for the .hgrm files");
        }
        String measured = histogram == null || histogram.isBlank() ? null : histogram.strip();
        return new Breakdown(by == null ? null : by.strip(), histogram != null || hgrm != null, measured);
    }

    private void summarize(EventCursor cursor, Breakdown breakdown) throws IOException {
        TraceStats stats = TraceStats.collect(cursor, breakdown, slowest);
        if (options.selectsBesidesRequest() && !stats.spans().inFlight().isEmpty()) {
            terminal.report("a span also counts as in flight if the selection leaves out its end");
        }
        String lacking = stats.groups().lacking();
        if (lacking != null) {
            terminal.report("no selected event has " + lacking + "; 'ringmark print' shows the fields");
        } else if (hgrm != null) {
            int files = HgrmFiles.write(stats.groups(), hgrm, terminal::report).size();
            terminal.report("wrote " + files + (files == 1 ? " .hgrm file to " : " .hgrm files to ") + hgrm);
        }
        if (output.format == OutputFormat.TEXT) {
            StatsText.write(stats, terminal.out());
        } else {
            StatsJson.write(stats, terminal.out());
        }
    }

    /** In {@code --histogram traces} the word is the directory to read. {@code --histogram=traces} names a field. */
    static final class FieldUnlessDirectory implements CommandLine.IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // The stack is picocli's.
        public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (" ".equals(info.get("separator")) && !words.isEmpty() && new File(words.peek()).isDirectory()) {
                words.push("");
            }
            return false;
        }
    }
}
