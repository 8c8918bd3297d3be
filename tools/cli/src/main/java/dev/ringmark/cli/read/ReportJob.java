package dev.ringmark.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.report.Report;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a report of what is read, and then says where it is. */
public final class ReportJob implements TraceReading.Job {
    private final Report report;
    private final Explainer.Traces again;
    private final @Nullable Path output;
    private final Terminal terminal;
    private @Nullable Path written;
    private @Nullable String failure;
    private boolean aggregated;

    public ReportJob(List<Path> directories, String selection, @Nullable Path output, Terminal terminal) {
        report = new Report(directories.stream().map(ReportJob::nameOf).collect(Collectors.joining(", ")), selection);
        again = TraceReading.again(directories);
        this.output = output;
        this.terminal = terminal;
    }

    @Override
    public void damaged(Damage damage) {
        report.noteDamage(damage);
    }

    @Override
    public void run(EventCursor cursor) throws IOException {
        if (output != null && List.of("-", "/dev/stdout").contains(output.toString())) {
            aggregated = report.write(cursor, again, terminal.out());
            return;
        }
        try {
            written = ReportFile.write(output, out -> aggregated = report.write(cursor, again, out));
        } catch (ReportFile.Failure e) {
            failure = e.getMessage();
        }
    }

    /** Prints the path after the label, and returns the exit status. */
    public int finish(int readingStatus, String label) {
        if (failure != null) {
            terminal.report(failure);
            return ExitStatus.FAILED;
        }
        if (aggregated) {
            terminal.report("the trace is too large to show whole, so the report is aggregated; the page says how");
        }
        if (written == null) {
            return readingStatus;
        }
        try {
            terminal.out().write((label + Terminal.escapeAroundPaths(written.toString()) + "\n").getBytes(UTF_8));
            return readingStatus;
        } catch (IOException e) {
            return TraceReading.statusAfter(e, terminal) == ExitStatus.DONE ? readingStatus : ExitStatus.FAILED;
        }
    }

    static String nameOf(Path directory) {
        return Objects.requireNonNullElse(directory.toAbsolutePath().normalize().getFileName(), directory)
                .toString();
    }
}
