package dev.ringmark.cli;

import dev.ringmark.TraceId;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a job over traces, and turns what goes wrong into messages and an exit status. */
final class TraceReading {
    /** A badly damaged trace would otherwise bury the result. */
    static final int MAX_DAMAGE_LINES = 100;

    interface Job {
        /** Throws only if the output cannot be written. */
        void run(EventCursor cursor) throws IOException;
    }

    private TraceReading() {}

    /** Returns the exit status. */
    static int run(List<Path> directories, Terminal terminal, Job job) {
        return run(directories, null, terminal, job);
    }

    /** Shows the job only the events that the options select. */
    static int run(TraceOptions options, Terminal terminal, Job job) {
        return run(options.directories, options.traceId, terminal, job);
    }

    private static int run(List<Path> directories, @Nullable TraceId request, Terminal terminal, Job job) {
        DamageReport damage = new DamageReport(terminal::report);
        try (EventCursor cursor = EventCursor.open(directories, damage)) {
            if (request != null) {
                if (!cursor.hasTraceIds()) {
                    terminal.report("the traces carry no request ids; record with --context trace-id, or with"
                            + " RINGMARK_CONTEXT=trace-id");
                    return ExitStatus.FAILED;
                }
                cursor.selectRequest(request.high(), request.low());
            }
            job.run(cursor);
            if (request != null && !cursor.requestFound()) {
                terminal.report("no event has the request id " + request);
            }
        } catch (TraceException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        } catch (IOException e) {
            return statusAfter(e, terminal);
        }
        return damage.finish();
    }

    /** Reports a failure to write the output, unless its reader has only seen enough. */
    static int statusAfter(IOException failure, Terminal terminal) {
        if (ClosedPipe.caused(failure)) {
            return ExitStatus.DONE;
        }
        terminal.report("cannot write the output: " + failure.getMessage() + "; make room, or send it elsewhere");
        return ExitStatus.FAILED;
    }
}
