package com.shop;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.recording.Ringmark;
import dev.ringmark.system.support.Program;
import java.util.List;
import java.util.concurrent.FutureTask;

/** A service with markers of its own, and a slow query that holds a collection and a sleep. */
public final class Incident {
    private static final Marker ORDER = Marker.define("shop:order", "");
    private static final Marker QUERY = Marker.define("db:query", "");

    private Incident() {}

    public static void main(String[] arguments) throws Exception {
        ORDER.mark();
        query();
        if (List.of(arguments).contains("snapshot")) {
            Program.report("snapshots", Ringmark.snapshot().size());
        }
        Program.pause("done");
        if (List.of(arguments).contains("again")) {
            FutureTask<Void> again = new FutureTask<>(() -> {
                query();
                return null;
            });
            new Thread(again, "again").start();
            again.get();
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
