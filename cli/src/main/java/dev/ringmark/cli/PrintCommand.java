package dev.ringmark.cli;

import dev.ringmark.analysis.JsonPrinter;
import dev.ringmark.analysis.TextPrinter;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "print",
        description = {
            "Print the events of traces, merged in time order.",
            "",
            "Text has one line for each event: time (UTC), service[pid], thread, name, and the values through the"
                    + " marker's format. Brackets hold a level other than info, a span's part and the request's id."
                    + " Lost and skipped events show as a line where they are missing, and a stack trace"
                    + " as indented lines.",
            "",
            "JSON has one object a line, with the keys time, name, pid, thread, tid, service, level, trace_id, span,"
                    + " fields and stack. Lost and skipped events are summed up on stderr.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark print traces | less",
            "  ringmark print traces/shop traces/billing",
            "  ringmark print --trace-id req-17 traces",
            "  ringmark print --format json traces | jq 'select(.fields.qty > 100)'"
        })
final class PrintCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    HelpOption help = new HelpOption();

    @Mixin
    FormatOption output = new FormatOption();

    @Mixin
    TraceOptions options = new TraceOptions();

    PrintCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return TraceReading.run(options, terminal, this::print);
    }

    private void print(EventCursor cursor) throws IOException {
        if (output.format == OutputFormat.TEXT) {
            TextPrinter.print(cursor, terminal.out());
            return;
        }
        JsonPrinter.print(cursor, terminal.out()).summaries().forEach(terminal::report);
    }
}
