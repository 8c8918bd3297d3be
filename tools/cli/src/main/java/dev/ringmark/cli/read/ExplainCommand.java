package dev.ringmark.cli.read;

import dev.ringmark.analysis.explain.Candidates;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.explain.Explanation;
import dev.ringmark.analysis.explain.ExplanationJson;
import dev.ringmark.analysis.explain.ExplanationText;
import dev.ringmark.analysis.explain.OperationTable;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.cli.record.ControlCommand;
import dev.ringmark.cli.record.ExplainRecording;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.record.ServiceRecording;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
            "Without DIR, it first records the process with --auto all, --jvm all and, where the kernel allows it, --kernel sched, and keeps the trace.",
            "",
            "It lists the operations with their percentiles, and then the slowest spans: the served requests if there are any, unless"
                    + " -e names events. Each gets its cause, the parts that its time divides into, and the calls inside it, beside"
                    + " those of typical spans of its operation. Pauses and waits need a recording with --jvm. Options that select"
                    + " events choose among the spans; everything in the traces serves to explain them. A span that triggered a"
                    + " snapshot comes first.",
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

    @Mixin
    ByOption by = new ByOption();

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
        String mistake = by.mistakeFor(cursor.definitions());
        if (mistake != null) {
            terminal.report(mistake);
            status = ExitStatus.WRONG_USAGE;
            return;
        }
        SnapshotTriggers triggers;
        Candidates candidates;
        List<Explanation> explanations;
        try {
            triggers = new SnapshotTriggers(options.directories);
            candidates = Candidates.read(cursor, slowest, by.fields, prefersServers, triggers.bySpan.keySet());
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
        String unexplained = triggers.describeUnexplained(explanations);
        if (unexplained != null) {
            terminal.report(unexplained);
        }
        print(candidates.table(), explanations, triggers.bySpan);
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

    /** The spans that triggered snapshots come first among the explanations, and go before the table too. */
    private void print(OperationTable operations, List<Explanation> explanations, Map<Long, String> triggersBySpan)
            throws IOException {
        if (output.format == OutputFormat.JSON) {
            ExplanationJson.write(operations, explanations, triggersBySpan, terminal.out());
            return;
        }
        List<String> sections = new ArrayList<>();
        int triggering = 0;
        for (Explanation explanation : explanations) {
            String trigger = triggersBySpan.get(explanation.span().id());
            String body = ExplanationText.body(explanation);
            if (trigger != null) {
                triggering++;
                body = "Triggered a snapshot: " + Escapes.forTerminal(trigger) + "\n" + body;
            }
            sections.add((sections.size() + 1) + ". " + ExplanationText.headline(explanation) + "\n"
                    + body.replaceAll("(?m)^(?=.)", "   "));
        }
        sections.add(triggering, operations.text());
        terminal.out().write(String.join("\n", sections).getBytes(StandardCharsets.UTF_8));
        terminal.out().flush();
    }
}
