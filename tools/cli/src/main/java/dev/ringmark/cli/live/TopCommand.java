package dev.ringmark.cli.live;

import dev.ringmark.analysis.stats.Breakdown;
import dev.ringmark.analysis.stats.LiveStats;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Screen;
import dev.ringmark.cli.terminal.Terminal;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        customSynopsis = {
            "ringmark top [--pid PID | --service PATTERN] [-e PATTERN]... [OPTION]...",
            "       ringmark top [OPTION]... DIR..."
        },
        sortOptions = false,
        description = {
            "Show live rates, losses and span percentiles.",
            "",
            "It follows all services unless some are selected. A terminal is redrawn; anything else gets one frame"
                    + " after another, as text or as lines of JSON. Rates are those of the last interval.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark top",
            "  ringmark top --pid 4242 -e shop:order --by symbol",
            "  ringmark top -e db:query --by table --histogram",
            "  ringmark top --histogram qty --format json --interval 10s --frames 1",
            "  ringmark top traces"
        })
public final class TopCommand extends LiveCommand {
    /** Packets do not arrive more often than this. */
    private static final Duration LEAST_INTERVAL = Duration.ofMillis(100);

    private static final int MAX_ROWS = 20;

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
            description = "Show the distribution of a numeric field, or without FIELD of the spans' durations; for"
                    + " each value of --by if that is given.")
    @Nullable
    String histogram;

    @Option(names = "--reset", description = "Reset spans, groups and histograms at each interval.")
    boolean reset;

    @Option(names = "--interval", paramLabel = "TIME", description = "The time between frames. Default: 1s.")
    String interval = "1s";

    @Option(
            names = {"-n", "--frames"},
            paramLabel = "COUNT",
            description = "End after this many frames.")
    long frames = Long.MAX_VALUE;

    private Breakdown breakdown = Breakdown.NONE;
    private long intervalNs;
    private @Nullable Screen screen;
    private boolean warned;

    private TopCommand(Terminal terminal) {
        super(terminal);
    }

    public static CommandLine commandLine(Terminal terminal) {
        return LiveOptions.withoutStorageHelp(new TopCommand(terminal));
    }

    @Override
    void checkOptions() {
        String measured = histogram == null || histogram.isEmpty() ? null : histogram;
        if (measured != null && isMeantAsDirectory(measured)) {
            options.directories = List.of(Path.of(measured));
            measured = null;
        }
        breakdown = new Breakdown(by == null ? null : by.strip(), histogram != null, measured);
        intervalNs = LiveOptions.positiveNs("--interval", interval);
        if (intervalNs < LEAST_INTERVAL.toNanos()) {
            throw new IllegalArgumentException(
                    "--interval: \"" + interval + "\" is less than " + LEAST_INTERVAL.toMillis() + "ms");
        }
        if (frames < 1) {
            throw new IllegalArgumentException("--frames: it must be at least 1");
        }
        screen = options.form.format == OutputFormat.TEXT && Screen.isThere() ? new Screen(terminal.out()) : null;
    }

    @Override
    void show(LiveFeed feed) throws IOException {
        long shownNs = feed.releasedNs();
        LiveStats stats = new LiveStats(feed.cursor(), breakdown, reset, shownNs);
        boolean more = true;
        for (long drawn = 0; more && drawn < frames; drawn++) {
            do {
                more = feed.step(stats::readUpTo);
            } while (more && feed.releasedNs() - shownNs < intervalNs);
            // Keeps a fixed rate, even if a frame is late.
            shownNs = feed.releasedNs() - (feed.releasedNs() - shownNs) % intervalNs;
            stats.endInterval(feed.releasedNs(), feed.missedPackets());
            draw(stats, drawn == 0);
        }
    }

    @Override
    void report(String message) {
        super.report(message);
        if (screen != null) {
            screen.keep(message);
        }
    }

    private void draw(LiveStats stats, boolean first) throws IOException {
        String warning = stats.warning();
        if (warning != null && !warned) {
            warned = true;
            report(warning);
        }
        if (screen != null) {
            screen.draw(stats::text);
        } else if (options.form.format == OutputFormat.JSON) {
            stats.writeJson(terminal.out());
        } else {
            terminal.out().write(((first ? "" : "\n") + stats.text(MAX_ROWS)).getBytes(StandardCharsets.UTF_8));
        }
        terminal.out().flush();
    }

    /** As in {@code top --histogram traces}, where the option has consumed the directory argument. */
    private boolean isMeantAsDirectory(String word) {
        return options.directories.isEmpty()
                && options.services.isEmpty()
                && options.recording.events.isEmpty()
                && new File(word).isDirectory();
    }
}
