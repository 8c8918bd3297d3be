package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.file.Path;

/** Thirty requests of 2 ms, and then two that queue for a lock whose owner sleeps, during a collection. */
public final class Incident {
    static final long MS = 1_000_000;

    private Incident() {}

    public static Path write(Path directory) throws IOException {
        TimedTrace trace = new TimedTrace(directory, "shop");
        EventType request = trace.define("request", "path %s");
        EventType query = trace.define("query", "sql %s");
        EventType pay = trace.defineWhole("pay");
        EventType audit = trace.define("audit", "");
        EventType enter = trace.defineReported(
                "jvm:monitor_enter", "waiter %s waiter_tid %ld monitor %s owner %s owner_tid %ld frames %s");
        EventType sleep = trace.defineReported("jvm:sleep", "waiter %s waiter_tid %ld frames %s");
        EventType pause = trace.defineReported("jvm:gc_pause", "collector %s");
        EventType safepoint = trace.defineReported("jvm:safepoint", "operation %s");
        for (long i = 0; i < 30; i++) {
            trace.on(1, "first")
                    .at(3 * i * MS)
                    .begin(request, 100 + i, "/quick")
                    .begin(query, 200 + i, "select 1");
            trace.at((3 * i + 1) * MS)
                    .end(query, 200 + i, MS, null)
                    .at((3 * i + 2) * MS)
                    .end(request, 100 + i, 2 * MS, null);
        }
        trace.on(3, "auditor").at(99 * MS).begin(audit, 3);
        trace.on(2, "second").at(100 * MS).begin(request, 2, "/<b>slow</b>\u001b");
        trace.on(1, "first").at(110 * MS).begin(request, 1, "/other");
        trace.on(3, "auditor").at(200 * MS).end(audit, 3, 101 * MS, null);
        trace.on(1, "first").at(201 * MS).end(request, 1, 91 * MS, null);
        trace.on(2, "second")
                .at(202 * MS)
                .begin(query, 4, "update")
                .at(205 * MS)
                .end(query, 4, 3 * MS, null);
        trace.at(206 * MS).whole(pay, 5, 105 * MS).at(210 * MS).end(request, 2, 110 * MS, "late");
        trace.on(9, "ringmark-jfr").at(900 * MS);
        trace.reported(enter, 102 * MS, 99 * MS, "second", 2L, "Ledger", "first", 1L, "Ledger.charge:7\nPage.get:3");
        trace.reported(enter, 111 * MS, 89 * MS, "first", 1L, "Ledger", "auditor", 3L, "Ledger.charge:7");
        trace.reported(
                sleep,
                100 * MS,
                99 * MS,
                "auditor",
                3L,
                "java.lang.Thread.sleep0\njava.lang.Thread.sleep\nLedger.audit:9");
        trace.reported(safepoint, 207 * MS, 6 * MS, "G1Collect").reported(pause, 208 * MS, 4 * MS, "G1New");
        return trace.finish();
    }
}
