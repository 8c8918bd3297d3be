package dev.ringmark.cli.live;

import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.print.EventPrinter;
import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "tail",
        customSynopsis = {
            "ringmark tail [--pid PID | --service PATTERN] [-e PATTERN]... [OPTION]...",
            "       ringmark tail [--format text|json] [--duration TIME] DIR..."
        },
        sortOptions = false,
        description = {
            "Print events as they happen.",
            "",
            "It follows all services unless some are selected, and prints like 'ringmark print'. It ends on Ctrl-C,"
                    + " after --duration, or when the processes given with --pid have ended. Nothing is kept.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark tail --pid 4242",
            "  ringmark tail --service shop -e 'shop:order' --filter 'qty > 100'",
            "  ringmark tail --level warn --format json | jq .fields",
            "  ringmark tail traces"
        })
public final class TailCommand extends LiveCommand {
    private static final Duration MESSAGE_PERIOD = Duration.ofSeconds(1);

    private final MissingEvents missing = new MissingEvents();
    private long reportedPackets;
    private long reportedNs = System.nanoTime() - MESSAGE_PERIOD.toNanos();

    private TailCommand(Terminal terminal) {
        super(terminal);
    }

    public static CommandLine commandLine(Terminal terminal) {
        return LiveOptions.withoutStorageHelp(new TailCommand(terminal));
    }

    @Override
    void show(LiveFeed feed) throws IOException {
        EventCursor cursor = feed.cursor();
        EventPrinter printer = options.form.format == OutputFormat.TEXT
                ? new TextPrinter(cursor, terminal.out())
                : new JsonPrinter(cursor, terminal.out(), loss -> note(cursor.process(), loss));
        while (feed.step(printer::printUpTo)) {
            if (System.nanoTime() - reportedNs >= MESSAGE_PERIOD.toNanos()) {
                reportMissed(feed);
            }
        }
        reportMissed(feed);
        missing.summaries().forEach(this::report);
    }

    /** Reports losses at once. Skips are intended, so their total at the end is enough. */
    private void note(TracedProcess process, Loss loss) {
        missing.add(loss);
        if (!loss.skipped()) {
            report(MissingEvents.describe(process, loss));
        }
    }

    private void reportMissed(LiveFeed feed) {
        long packets = feed.missedPackets() - reportedPackets;
        if (packets > 0) {
            report("fell behind, and missed the events of at least " + packets
                    + (packets == 1 ? " packet" : " packets"));
            reportedPackets += packets;
            reportedNs = System.nanoTime();
        }
    }
}
