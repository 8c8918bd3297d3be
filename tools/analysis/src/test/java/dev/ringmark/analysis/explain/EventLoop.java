package dev.ringmark.analysis.explain;

import static dev.ringmark.analysis.explain.Incident.MS;

import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.file.Path;

/** One thread begins two requests and then a query of the first, which ends first. A worker does a job for the second. */
public final class EventLoop {
    private EventLoop() {}

    public static Path write(Path directory, boolean withRequestIds) throws IOException {
        TimedTrace trace = new TimedTrace(directory, "shop").withRequests();
        long one = withRequestIds ? 1 : 0;
        long two = withRequestIds ? 2 : 0;
        EventType first = trace.define("first", "");
        EventType second = trace.define("second", "");
        EventType query = trace.define("query", "");
        EventType job = trace.define("job", "");
        trace.on(1, "loop").in(one).at(0).begin(first, 1).in(two).at(10 * MS).begin(second, 2);
        trace.in(one)
                .at(20 * MS)
                .begin(query, 3)
                .at(50 * MS)
                .end(query, 3, 30 * MS, null)
                .at(70 * MS)
                .end(first, 1, 70 * MS, null);
        trace.on(2, "worker").in(two).at(75 * MS).begin(job, 4).at(95 * MS).end(job, 4, 20 * MS, null);
        return trace.on(1, "loop").at(110 * MS).end(second, 2, 100 * MS, null).finish();
    }
}
