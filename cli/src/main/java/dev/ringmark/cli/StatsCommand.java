package dev.ringmark.cli;

import dev.ringmark.analysis.StatsJson;
import dev.ringmark.analysis.StatsText;
import dev.ringmark.analysis.TraceStats;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "stats",
        description = {
            "Count the events, losses and bytes of traces, and time their spans.",
            "",
            "Text shows the totals, then the busiest event names, processes and threads. JSON is one object that lists"
                    + " them all, up to " + TraceStats.MAX_THREADS + " threads.",
            "",
            "Each span name gets its count, failures, p50, p99, p99.9 and maximum. Spans that began and never ended are"
                    + " listed as in flight.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark stats traces", "  ringmark stats --format json traces | jq .lost"})
final class StatsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    HelpOption help = new HelpOption();

    @Mixin
    FormatOption output = new FormatOption();

    @Mixin
    TraceOptions options = new TraceOptions();

    StatsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return TraceReading.run(options, terminal, this::summarize);
    }

    private void summarize(EventCursor cursor) throws IOException {
        TraceStats stats = TraceStats.collect(cursor);
        if (output.format == OutputFormat.TEXT) {
            StatsText.write(stats, terminal.out());
        } else {
            StatsJson.write(stats, terminal.out());
        }
    }
}
