package dev.ringmark.cli.read;

import dev.ringmark.analysis.explain.Candidates;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.explain.Explanation;
import dev.ringmark.analysis.explain.ExplanationJson;
import dev.ringmark.analysis.explain.ExplanationText;
import dev.ringmark.analysis.explain.OperationTable;
import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.cli.record.ControlCommand;
import dev.ringmark.cli.record.ExplainRecording;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.record.ServiceRecording;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.filter.NearestNames;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        customSynopsis = {
            "ringmark explain --pid PID [--duration TIME] [-o DIR] [OPTION]...",
            "       ringmark explain [OPTION]... DIR..."
        },
        description = {
            "Say why the slowest requests or spans were slow.",
            "",
            "Without DIR, it first records the process with --auto all and --jvm all, and keeps the trace.",
            "",
            "It lists the operations with their percentiles, and then the slowest spans: the served requests if there are any, unless"
                    + " -e names events. Each gets its cause, the parts that its time divides into, and the calls inside it, beside"
                    + " those of typical spans of its operation. Pauses and waits need a recording with --jvm. Options that select"
                    + " events choose among the spans; everything in the traces serves to explain them.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark explain --pid 4242 --duration 30s",
            "  ringmark explain traces --slowest 5 --by route",
            "  ringmark explain traces -e 'com.shop.Cart::checkout' --from 10:15:00",
            "  ringmark explain traces --format json | jq '.slowest[].cause'"
        })
public final class ExplainCommand extends ControlCommand {
    private static final String RECORDING = "recording";

    private boolean hasRecorded;
    private boolean prefersServers;
    private int status = ExitStatus.DONE;

    @Option(
            names = {"-n", "--slowest"},
            paramLabel = "COUNT",
            description = "How many spans, up to " + Candidates.MOST + ". Default: 5.")
    int slowest = 5;

    @Option(
            names = "--by",
            paramLabel = "FIELD",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            description =
                    "Compare a span only with those that have the same values in these fields. Default: the fields that its definition names as its operation.")
    List<String> by = new ArrayList<>();

    @Mixin
    FormatOption output = new FormatOption();

    @Mixin
    TraceOptions options = new TraceOptions();

    @Mixin(name = RECORDING)
    ExplainRecording recording = new ExplainRecording();

    private ExplainCommand(Terminal terminal) {
        super(terminal);
    }

    /** Makes the directories optional, which other commands need. */
    public static CommandLine commandLine(Terminal terminal) {
        CommandLine line = new CommandLine(new ExplainCommand(terminal));
        CommandSpec spec = line.getCommandSpec();
        PositionalParamSpec directories = spec.positionalParameters().get(0);
        spec.remove(directories)
                .addPositional(
                        directories.toBuilder().arity("0..*").required(false).build());
        return line;
    }

    @Override
    public int run() throws IOException {
        if (slowest < 1 || slowest > Candidates.MOST) {
            terminal.report("--slowest: " + slowest + " is not from 1 to " + Candidates.MOST
                    + "; 'ringmark sql' lists any number of spans");
            return ExitStatus.WRONG_USAGE;
        }
        if (options.directories.isEmpty()) {
            return recordAndExplain();
        }
        for (OptionSpec option :
                Objects.requireNonNull(spec.mixins().get(RECORDING)).options()) {
            if (spec.commandLine().getParseResult().hasMatchedOption(option.longestName())) {
                throw new IllegalArgumentException(option.longestName() + " is for recording a process, and "
                        + options.directories.get(0) + " is recorded already; give --pid without a directory to read");
            }
        }
        prefersServers = !new TraceSelection(options).namesEvents();
        return Math.max(TraceReading.run(options, terminal, this::explain), status);
    }

    private int recordAndExplain() throws IOException {
        List<String> pids = options.pids;
        if (pids.isEmpty()) {
            throw new IllegalArgumentException("name a directory of traces, or with --pid a process to record");
        }
        // In a container the process has another id, which is the one in its trace.
        options.pids = List.of();
        // This also finds a mistake in the selection before the time of the recording is spent.
        prefersServers = !new TraceSelection(options).namesEvents();
        ServiceRecording.Result result = recording.record(pids, terminal);
        if (result.traces().isEmpty()) {
            return ExitStatus.FAILED;
        }
        hasRecorded = true;
        status = result.complete() ? ExitStatus.DONE : ExitStatus.FAILED;
        options.directories = result.traces().stream().map(Summary::directory).toList();
        return Math.max(TraceReading.run(options, terminal, this::explain), status);
    }

    private void explain(EventCursor cursor) throws IOException {
        for (String field : by) {
            if (cursor.definitions().stream().noneMatch(definition -> Operations.has(definition, field))) {
                List<String> known = cursor.definitions().stream()
                        .filter(definition -> definition.spanPart() != null)
                        .flatMap(definition -> definition.fields().stream())
                        .map(EventDefinition.Field::name)
                        .distinct()
                        .toList();
                terminal.report("--by: no span has a single value named \"" + field + "\""
                        + NearestNames.suggest(field, known));
                status = ExitStatus.WRONG_USAGE;
                return;
            }
        }
        Candidates candidates = Candidates.read(cursor, slowest, by, prefersServers);
        List<Explanation> explanations;
        try {
            explanations = Explainer.explain(candidates, TraceReading.again(options.directories));
        } catch (TraceException goneMeanwhile) {
            terminal.report(String.valueOf(goneMeanwhile.getMessage()));
            status = ExitStatus.FAILED;
            return;
        }
        String lack = hasRecorded && !candidates.hasServers() ? lackOfRequests(cursor) : null;
        if (lack != null) {
            terminal.report(lack);
        } else if (explanations.isEmpty() && !cursor.selectedNothing()) {
            terminal.report(
                    "no span ended among these events; record some with --auto or --method, or with span() in the code");
        }
        print(candidates.table(), explanations);
    }

    /** Null if the selection may be what left them out. */
    private @Nullable String lackOfRequests(EventCursor cursor) {
        if (cursor.definitions().stream().noneMatch(definition -> Candidates.isServer(definition.name()))) {
            return "no request came while recording; send the service some, or raise --duration. If it had some, --auto does"
                    + " not know its server: name its handlers, as in --method 'com.shop.Api::*'";
        }
        return options.traceId != null || options.selectsBesidesRequest()
                ? null
                : "no request ended while recording; raise --duration, or see those in flight with 'ringmark stats'";
    }

    private void print(OperationTable operations, List<Explanation> explanations) throws IOException {
        if (output.format == OutputFormat.JSON) {
            ExplanationJson.write(operations, explanations, terminal.out());
            return;
        }
        terminal.out().write(operations.text().getBytes(StandardCharsets.UTF_8));
        for (int i = 0; i < explanations.size(); i++) {
            String body = ExplanationText.body(explanations.get(i)).replaceAll("(?m)^(?=.)", "   ");
            String text = "\n" + (i + 1) + ". " + ExplanationText.headline(explanations.get(i)) + "\n" + body;
            terminal.out().write(text.getBytes(StandardCharsets.UTF_8));
        }
        terminal.out().flush();
    }
}
