package dev.ringmark.cli.read;

import dev.ringmark.analysis.explain.Candidates;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.explain.Explanation;
import dev.ringmark.analysis.explain.ExplanationJson;
import dev.ringmark.analysis.explain.ExplanationText;
import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.filter.NearestNames;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        description = {
            "Say why the slowest spans were slow.",
            "",
            "For each: its cause, the parts that its time divides into, and the calls inside it, beside those of typical spans of"
                    + " its operation. Pauses and waits need a recording with --jvm. Options that select events choose among the"
                    + " spans; everything in the traces serves to explain them.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark explain traces --slowest 5 --by route",
            "  ringmark explain traces -e 'com.shop.Cart::checkout' --from 10:15:00",
            "  ringmark explain traces --format json | jq '.slowest[].cause'"
        })
public final class ExplainCommand implements Callable<Integer> {
    private final Terminal terminal;
    private int status = ExitStatus.DONE;

    @Mixin
    HelpOption help = new HelpOption();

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

    public ExplainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (slowest < 1 || slowest > Candidates.MOST) {
            terminal.report("--slowest: " + slowest + " is not from 1 to " + Candidates.MOST
                    + "; 'ringmark sql' lists any number of spans");
            return ExitStatus.WRONG_USAGE;
        }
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
        Candidates candidates = Candidates.read(cursor, slowest, by);
        List<Explanation> explanations;
        try {
            explanations = Explainer.explain(candidates, TraceReading.again(options.directories));
        } catch (TraceException goneMeanwhile) {
            terminal.report(String.valueOf(goneMeanwhile.getMessage()));
            status = ExitStatus.FAILED;
            return;
        }
        if (explanations.isEmpty() && !cursor.selectedNothing()) {
            terminal.report("no span ended among these events; record some with --method, or with span() in the code");
        }
        if (output.format == OutputFormat.JSON) {
            ExplanationJson.write(explanations, terminal.out());
            return;
        }
        for (int i = 0; i < explanations.size(); i++) {
            String body = ExplanationText.body(explanations.get(i)).replaceAll("(?m)^(?=.)", "   ");
            String text =
                    (i == 0 ? "" : "\n") + (i + 1) + ". " + ExplanationText.headline(explanations.get(i)) + "\n" + body;
            terminal.out().write(text.getBytes(StandardCharsets.UTF_8));
        }
        terminal.out().flush();
    }
}
