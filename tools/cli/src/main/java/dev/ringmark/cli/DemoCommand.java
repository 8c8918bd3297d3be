package dev.ringmark.cli;

import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.analysis.stats.StatsText;
import dev.ringmark.analysis.stats.TraceStats;
import dev.ringmark.cli.read.ReportJob;
import dev.ringmark.cli.read.TraceReading;
import dev.ringmark.cli.record.OutputOption;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.Summary;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description = {
            "Record the example service under load and show the result.",
            "",
            "The shop in examples/shop runs as its own process and is loaded over loopback for a few seconds."
                    + " The last line is the path of its HTML report.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark demo", "  ringmark demo -o traces"})
final class DemoCommand implements Callable<Integer> {
    private static final int SHOWN_EVENTS = 12;

    private final Terminal terminal;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    HelpOption help = new HelpOption();

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        Summary trace;
        try {
            trace = DemoRun.record(output.choose(), terminal);
        } catch (IOException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        }
        List<Path> directory = List.of(trace.directory());
        int shown = TraceReading.run(directory, terminal, cursor -> {
            say("\nThe first events:\n\n");
            TextPrinter.print(cursor, terminal.out(), SHOWN_EVENTS);
        });
        if (shown != ExitStatus.DONE) {
            return shown;
        }
        int counted = TraceReading.run(directory, terminal, cursor -> {
            say("\n");
            StatsText.write(TraceStats.collect(cursor), terminal.out());
            say("\nRecorded " + trace.describe()
                    + "\nRead it with 'ringmark print', 'ringmark stats' or babeltrace2.\n");
        });
        if (counted != ExitStatus.DONE) {
            return counted;
        }
        Path page = trace.directory().resolveSibling(trace.directory().getFileName() + ".html");
        ReportJob report = new ReportJob(directory, "", page, terminal);
        return report.finish(TraceReading.run(directory, terminal, report), "\nOpen the report in a browser:\n");
    }

    private void say(String text) throws IOException {
        terminal.out().write(text.getBytes(StandardCharsets.UTF_8));
    }
}
