package dev.ringmark.analysis;

import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;

import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;

/** Spans with results, in every shape that a trace can hold them. */
public final class Requests {
    private Requests() {}

    public static Path write(Path directory) throws IOException {
        SampleTrace trace = new SampleTrace(directory);
        EventType http = trace.defineSpans("http", "path %s size %ld", "status %ld route %s", false, Map.of());
        EventType query = trace.defineSpans("query", "rows %ld asked", "rows %lx in %ld", true, Map.of("in", "ms"));
        EventType flush = trace.defineSpans("flush", "to disk", "wrote %ld bytes", false, Map.of("wrote", "bytes"));
        OptionalLong none = OptionalLong.empty();
        return trace.span(http, BEGIN, 100, 1, 1L, "/a", 10L)
                .span(query, WHOLE, 130, 1, 2L, 20L, null, 99L, OptionalLong.of(31), OptionalLong.of(7))
                .span(flush, BEGIN, 140, 1, 3L)
                .span(flush, END, 150, 1, 3L, 10L, null, OptionalLong.of(512))
                .span(http, END, 200, 1, 1L, 100L, null, OptionalLong.of(200), "/{x}")
                // Fails, and ends on another thread.
                .span(http, BEGIN, 300, 1, 4L, "/b", 20L)
                .span(http, END, 340, 2, 4L, 40L, "boom", OptionalLong.of(500), "/{x}")
                // Closed without a result.
                .span(http, BEGIN, 400, 1, 5L, "/c", 30L)
                .span(http, END, 430, 1, 5L, 30L, null, none, null)
                // Its beginning is missing.
                .span(http, END, 520, 2, 6L, 20L, null, OptionalLong.of(500), "/lost")
                // Never ends.
                .span(http, BEGIN, 600, 1, 7L, "/d", 40L)
                .write();
    }
}
