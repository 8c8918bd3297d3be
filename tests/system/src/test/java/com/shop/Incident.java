package com.shop;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.recording.Ringmark;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.util.List;

/** A service with markers of its own, and a slow query that holds a collection and a sleep. */
public final class Incident {
    private static final Marker ORDER = Marker.define("shop:order", "");
    private static final Marker QUERY = Marker.define("db:query", "");

    private Incident() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        ORDER.mark();
        query();
        if (List.of(arguments).contains("snapshot")) {
            Program.report("snapshots", Ringmark.snapshot().size());
        }
        Program.pause("done");
        if (List.of(arguments).contains("again")) {
            query();
            Program.pause("again");
        }
    }

    @SuppressWarnings("try") // The span only times the block.
    static void query() throws InterruptedException {
        try (Span span = QUERY.span()) {
            Thread.sleep(250);
            System.gc();
        }
    }
}
