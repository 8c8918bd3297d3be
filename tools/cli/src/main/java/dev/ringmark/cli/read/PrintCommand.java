package dev.ringmark.cli.read;

import dev.ringmark.analysis.print.CsvPrinter;
import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.analysis.print.ParallelPrinter;
import dev.ringmark.analysis.print.TreePrinter;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.NameConverter;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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
            "JSON has one object a line, with the keys time, name, pid, thread, tid, service, cpu, level, trace_id,"
                    + " span, message (of a log), fields, context and stack. CSV has a column for each field name. With either, lost and"
                    + " skipped events are summed up on stderr.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark print traces | less",
            "  ringmark print traces/shop traces/billing",
            "  ringmark print --from 10:15:00 --to 10:15:01 --thread 'worker-*' traces",
            "  ringmark print --from -2s -e 'shop:*' --filter 'qty > 100' traces",
            "  ringmark print --format csv -e shop:order traces > orders.csv",
            "  ringmark print --tree --thread main traces",
            "  ringmark print --trace-id req-17 traces",
            "  ringmark print --format json traces | jq 'select(.fields.qty > 100)'"
        })
public final class PrintCommand implements Callable<Integer> {
    enum Format {
        TEXT,
        JSON,
        CSV
    }

    private final Terminal terminal;
    private int refusal = ExitStatus.DONE;

    @Mixin
    HelpOption help = new HelpOption();

    @Option(
            names = "--format",
            paramLabel = "text|json|csv",
            converter = FormatConverter.class,
            description = "The form of the output; text by default.")
    Format format = Format.TEXT;

    @Option(
            names = "--losses",
            description = "In JSON and CSV too, show lost and skipped events where they are missing, under the names"
                    + " ringmark:lost and ringmark:skipped.")
    boolean losses;

    @Option(
            names = "--tree",
            description = "Show each span once, with its duration, indented below the span that called it.")
    boolean tree;

    @Mixin
    TraceOptions options = new TraceOptions();

    public PrintCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (tree && format != Format.TEXT) {
            terminal.report(
                    "--tree is text; for programs, 'ringmark export' and 'ringmark sql' have spans with their durations");
            return ExitStatus.WRONG_USAGE;
        }
        options.followsCalls = tree;
        int status = TraceReading.run(options, terminal, this::print);
        return refusal != ExitStatus.DONE ? refusal : status;
    }

    private void print(EventCursor cursor) throws IOException {
        switch (format) {
            case TEXT -> {
                if (tree) {
                    TreePrinter.print(cursor, terminal.out());
                } else {
                    ParallelPrinter.printText(cursor, terminal.out());
                }
            }
            case JSON ->
                JsonPrinter.print(cursor, terminal.out(), losses).summaries().forEach(terminal::report);
            case CSV -> printCsv(cursor);
        }
    }

    private void printCsv(EventCursor cursor) throws IOException {
        CsvPrinter printer;
        try {
            printer = new CsvPrinter(cursor, terminal.out(), losses);
        } catch (IllegalArgumentException e) {
            refusal = TraceReading.wrongUsage(e, terminal);
            return;
        }
        printer.print().summaries().forEach(terminal::report);
    }

    static final class FormatConverter extends NameConverter<Format> {
        FormatConverter() {
            super(Format.values());
        }
    }
}
