package dev.ringmark.cli.read;

import dev.ringmark.analysis.ChronicleMapper;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.cli.terminal.ClosedPipe;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Progress;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs a job over traces, and turns what goes wrong into messages and an exit status. */
public final class TraceReading {
    /** A badly damaged trace would otherwise bury the result. */
    public static final int MAX_DAMAGE_LINES = 100;

    public interface Job {
        /** Throws only if the output cannot be written. */
        void run(EventCursor cursor) throws IOException;

        /** Called before or during {@link #run}. The damage is reported to the user in any case. */
        default void damaged(Damage damage) {}
    }

    private TraceReading() {}

    /** Returns the exit status. */
    public static int run(List<Path> directories, Terminal terminal, Job job) {
        TraceOptions all = new TraceOptions();
        all.directories = directories;
        return run(all, terminal, job);
    }

    /** Gives the job only the events that the options select, and shows progress on a terminal. */
    static int run(TraceOptions options, Terminal terminal, Job job) {
        return run(options, options.directories, true, terminal, job);
    }

    /** The same for some of the traces. Unless {@code whole}, it is not an error if they lack what is selected. */
    static int run(TraceOptions options, List<Path> directories, boolean whole, Terminal terminal, Job job) {
        TraceSelection selection;
        try {
            selection = options.traceId != null || options.selectsBesidesRequest() ? new TraceSelection(options) : null;
        } catch (IllegalArgumentException e) {
            return wrongUsage(e, terminal);
        }
        DamageReport damage = new DamageReport(terminal::report);
        try (EventCursor cursor = EventCursor.open(directories, damage.andThen(job::damaged), new ChronicleMapper())) {
            if (whole && options.traceId != null && !cursor.hasTraceIds()) {
                terminal.report("the traces carry no request ids; record with --context trace-id, or with"
                        + " RINGMARK_CONTEXT=trace-id");
                return ExitStatus.FAILED;
            }
            if (selection != null && options.followsCalls) {
                selection.followCalls(again(directories));
            }
            try {
                if (selection != null) {
                    selection.apply(cursor, whole ? terminal::report : warning -> {});
                }
            } catch (IllegalArgumentException e) {
                return wrongUsage(e, terminal);
            }
            Progress progress = Progress.start(terminal, "reading", cursor::fractionRead);
            try (progress) {
                job.run(cursor);
            }
            if (whole && selection != null && cursor.selectedNothing()) {
                terminal.report(selection.explainNothing());
            }
        } catch (TraceException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        } catch (IOException e) {
            return statusAfter(e, terminal);
        }
        return damage.finish();
    }

    /** Reopens the traces for a job that reads more than once. Damage was already reported in the first pass. */
    static Explainer.Traces again(List<Path> directories) {
        return () -> EventCursor.open(directories, damage -> {}, new ChronicleMapper());
    }

    /** The same with the selection of the first pass, which has also reported any mistake in it. */
    static Explainer.Traces againSelected(TraceOptions options, List<Path> directories) {
        return () -> {
            EventCursor cursor = again(directories).open();
            new TraceSelection(options).apply(cursor, warning -> {});
            return cursor;
        };
    }

    static int wrongUsage(IllegalArgumentException mistake, Terminal terminal) {
        terminal.report(String.valueOf(mistake.getMessage()));
        return ExitStatus.WRONG_USAGE;
    }

    /** Reports a failure to write the output, unless its reader just closed the pipe. */
    public static int statusAfter(IOException failure, Terminal terminal) {
        if (ClosedPipe.caused(failure)) {
            return ExitStatus.DONE;
        }
        terminal.report("cannot write the output: " + failure.getMessage() + "; make room, or send it elsewhere");
        return ExitStatus.FAILED;
    }
}
