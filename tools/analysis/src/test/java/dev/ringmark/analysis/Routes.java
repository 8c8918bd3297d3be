package dev.ringmark.analysis;

import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;

import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Requests whose operation is known in part at their beginning, and whole at their end. */
public final class Routes {
    private Routes() {}

    public static EventType defineServer(SampleTrace trace) {
        return trace.defineSpans("http:server", "method %s", "route %s", false, Map.of(), "method", "route");
    }

    public static EventType defineQuery(SampleTrace trace) {
        return trace.defineSpans("jdbc:query", "statement %s", "", true, Map.of(), "statement");
    }

    public static Path write(Path directory) throws IOException {
        SampleTrace trace = new SampleTrace(directory);
        EventType server = defineServer(trace);
        EventType query = defineQuery(trace);
        EventType job = trace.defineSpans("job", "", true);
        return trace.span(job, WHOLE, 900, 3, 9L, 900L, null)
                .span(server, BEGIN, 1000, 1, 1L, "GET")
                .span(query, WHOLE, 1030, 1, 2L, 20L, null, "select ?")
                .span(server, END, 1100, 1, 1L, 100L, null, "/a")
                .span(server, BEGIN, 1200, 1, 3L, "GET")
                .span(server, END, 1240, 1, 3L, 40L, "boom", "/a")
                .span(server, BEGIN, 1300, 1, 4L, "GET")
                .span(server, END, 1600, 1, 4L, 300L, null, "/b\033")
                // Its end comes before its beginning, at the same time on another thread.
                .span(server, END, 1700, 2, 5L, 0L, null, "/c")
                .span(server, BEGIN, 1700, 1, 5L, "PUT")
                // Never ends.
                .span(server, BEGIN, 1800, 1, 6L, "POST")
                .write();
    }
}
