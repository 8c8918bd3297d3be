package dev.ringmark.cli.read;

import dev.ringmark.analysis.diff.Change;
import dev.ringmark.analysis.diff.Comparer;
import dev.ringmark.analysis.diff.Comparison;
import dev.ringmark.analysis.diff.ComparisonJson;
import dev.ringmark.analysis.diff.ComparisonText;
import dev.ringmark.analysis.diff.OperationChange;
import dev.ringmark.analysis.diff.SideTally;
import dev.ringmark.analysis.report.DiffReport;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.TraceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Option;

@Command(
        name = "diff",
        customSynopsis = "ringmark diff [OPTION]... BEFORE AFTER",
        exitCodeOnExecutionException = DiffCommand.NOT_COMPARED,
        description = {
            "Compare two sets of traces by operation.",
            "",
            "It gives each operation's rate, failures, median and p99, and tells change from noise. For each that got slower it"
                    + " says which calls or waits grew, and whether by count or by time. Options that select events apply to"
                    + " each side alone, so --from +10s leaves out the warm-up of both.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark diff before after",
            "  ringmark diff before after -e http:server --from +10s --fail-over 20%%",
            "  ringmark diff before after --format json | jq '.operations[].verdict'",
            "",
            "Exit status: 0 done, 1 a median is over the limit, 2 wrong usage, 3 partial (a damaged trace), 4 failed."
        })
public final class DiffCommand implements Callable<Integer> {
    /** In place of {@link ExitStatus#FAILED}, so that a script can tell a slower service from a missing trace. */
    static final int NOT_COMPARED = 4;

    private static final int OVER_LIMIT = 1;
    private static final int MAX_NAMED = 10;

    private final Terminal terminal;
    private final List<SideTally> tallies = new ArrayList<>();
    private final List<EventDefinition> definitions = new ArrayList<>();

    @Option(
            names = "--fail-over",
            paramLabel = "PERCENT",
            converter = GrowthLimit.Converter.class,
            description = "Exit with 1 if an operation's median grew by more than this, and by more than noise.")
    @Nullable
    GrowthLimit limit;

    @Option(
            names = "--report",
            paramLabel = "FILE",
            description =
                    "Also write an HTML page with both sides' distributions and flame graphs. Only an HTML file is replaced.")
    @Nullable
    Path report;

    @Mixin
    ByOption by = new ByOption();

    @Mixin
    FormatOption output = new FormatOption();

    @Mixin
    TraceOptions options = new TraceOptions();

    @Mixin
    HelpOption help = new HelpOption();

    private DiffCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Names the directories, of which other commands take any number. */
    public static CommandLine commandLine(Terminal terminal) {
        CommandLine line = new CommandLine(new DiffCommand(terminal));
        CommandSpec spec = line.getCommandSpec();
        PositionalParamSpec directories = spec.positionalParameters().get(0);
        spec.remove(directories)
                .addPositional(directories.toBuilder()
                        .arity("0..*")
                        .required(false)
                        .paramLabel("BEFORE AFTER")
                        .hideParamSyntax(true)
                        .description("Each a trace, or a directory to search for traces.")
                        .build());
        return line;
    }

    @Override
    public Integer call() {
        if (options.directories.size() != 2) {
            terminal.report("diff takes two directories, BEFORE and AFTER, but got " + options.directories.size()
                    + "; each may hold any number of traces; see 'ringmark diff --help'");
            return ExitStatus.WRONG_USAGE;
        }
        if (report != null && report.toString().equals("-")) {
            terminal.report("--report takes a file, since the comparison itself goes to standard output");
            return ExitStatus.WRONG_USAGE;
        }
        int status = ExitStatus.DONE;
        for (Path side : options.directories) {
            int read = TraceReading.run(options, List.of(side), true, terminal, this::tally);
            if (read == ExitStatus.FAILED || read == ExitStatus.WRONG_USAGE) {
                return read == ExitStatus.FAILED ? NOT_COMPARED : read;
            } else if (tallies.get(tallies.size() - 1).totals().spans() == 0) {
                terminal.report(
                        "no selected span ended in " + side + ", so there is nothing to compare; record some with"
                                + " --auto or --method, or with span() in the code");
                return NOT_COMPARED;
            }
            status = Math.max(status, read);
        }
        String mistake = by.mistakeFor(definitions);
        if (mistake != null) {
            terminal.report(mistake);
            return ExitStatus.WRONG_USAGE;
        }
        try {
            int compared = compare(status != ExitStatus.DONE);
            return compared == ExitStatus.DONE ? status : compared;
        } catch (TraceException goneMeanwhile) {
            terminal.report(String.valueOf(goneMeanwhile.getMessage()));
            return NOT_COMPARED;
        }
    }

    private void tally(EventCursor cursor) {
        tallies.add(
                tallies.isEmpty()
                        ? SideTally.read(cursor, by.fields)
                        : tallies.get(0).readOther(cursor));
        definitions.addAll(cursor.definitions());
    }

    private int compare(boolean damaged) throws TraceException {
        OptionalDouble share = limit == null ? OptionalDouble.empty() : OptionalDouble.of(limit.share());
        Comparison comparison = Comparer.compare(inputOf(0), inputOf(1), share);
        try {
            if (output.format == OutputFormat.JSON) {
                ComparisonJson.write(comparison, share, terminal.out());
            } else {
                terminal.out().write(ComparisonText.of(comparison).getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            if (TraceReading.statusAfter(e, terminal) != ExitStatus.DONE) {
                return NOT_COMPARED;
            }
        }
        if (report != null && !writeReport(comparison, damaged)) {
            return NOT_COMPARED;
        }
        return limit == null ? ExitStatus.DONE : check(comparison, limit);
    }

    private boolean writeReport(Comparison comparison, boolean damaged) throws TraceException {
        DiffReport page = new DiffReport(comparison, reportInputOf(0), reportInputOf(1), by.fields);
        try {
            terminal.report("wrote " + ReportFile.write(report, out -> page.write(damaged, out)));
            return true;
        } catch (ReportFile.Failure e) {
            terminal.report(String.valueOf(e.getMessage()));
            return false;
        }
    }

    private DiffReport.Input reportInputOf(int side) {
        return new DiffReport.Input(
                ReportJob.nameOf(options.directories.get(side)), inputOf(side).selected());
    }

    private Comparer.Input inputOf(int side) {
        List<Path> directory = List.of(options.directories.get(side));
        return new Comparer.Input(
                tallies.get(side), TraceReading.againSelected(options, directory), TraceReading.again(directory));
    }

    private int check(Comparison comparison, GrowthLimit allowed) {
        if (!comparison.judgesAny()) {
            terminal.report("--fail-over: no operation has enough comparable spans on both sides to judge its median");
            return NOT_COMPARED;
        }
        int over = 0;
        int undecided = 0;
        for (OperationChange change : comparison.operations()) {
            Change median = change.median();
            if (median == null || median.share() <= allowed.share()) {
                continue;
            }
            if (!change.exceeds(allowed.share())) {
                undecided++;
            } else if (++over <= MAX_NAMED) {
                terminal.report("the median of " + change.operation().title() + " is over the limit of "
                        + allowed.text() + ": " + ComparisonText.percent(median.share()));
            }
        }
        if (over > MAX_NAMED) {
            terminal.report("and " + (over - MAX_NAMED) + " more over the limit");
        }
        if (undecided > 0) {
            terminal.report(undecided + (undecided == 1 ? " median" : " medians") + " grew by more than "
                    + allowed.text() + " but cannot be told from noise; record for longer, or under steadier load");
        }
        return over > 0 ? OVER_LIMIT : ExitStatus.DONE;
    }
}
