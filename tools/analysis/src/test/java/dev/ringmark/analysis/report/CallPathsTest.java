package dev.ringmark.analysis.report;

import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.Routes;
import dev.ringmark.analysis.explain.EventLoop;
import dev.ringmark.analysis.spans.CallPaths;
import dev.ringmark.analysis.spans.CallTree;
import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.format.EventType;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallPathsTest {
    @TempDir
    Path root;

    @Test
    void interleavedRequestsHaveTheirOwnCallsOrNone() throws Exception {
        assertThat(paths(EventLoop.write(root.resolve("ids"), true), Limits.DEFAULT))
                .containsExactlyInAnyOrder("/first 1", "/first/query 1", "/second 1", "/second/job 1");
        assertThat(paths(EventLoop.write(root.resolve("none"), false), Limits.DEFAULT))
                .containsExactlyInAnyOrder("/first 1", "/query 1", "/second 1", "/job 1");
    }

    @Test
    void everyCallIsCountedOnceOnItsPathAcrossBatches() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType main = trace.define("main", "");
        EventType whole = trace.defineWhole("whole");
        EventType step = trace.define("step", "");
        trace.at(0).begin(main, 1);
        for (long i = 1; i <= 1000; i++) {
            trace.at(10 * i + 1)
                    .begin(step, 2 * i)
                    .at(10 * i + 2)
                    .end(step, 2 * i, 1, null)
                    .at(10 * i + 3)
                    .whole(whole, 2 * i + 1, 3);
        }
        Limits batchesOfTwenty = new Limits(1 << 20, 1 << 20, 1 << 20, 1 << 20, 1 << 20, 1000, 10, 10, 10, 10, 1 << 20);

        assertThat(paths(trace.finish(), batchesOfTwenty))
                .containsExactly("/main 0", "/main/whole 1000", "/main/whole/step 1000");
    }

    @Test
    void callsGoBelowARouteThatIsKnownOnlyManyBatchesLater() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType server = Routes.defineServer(trace);
        EventType query = Routes.defineQuery(trace);
        int nowNs = 0;
        for (long id = 1; id <= 4; id++) {
            trace.span(server, BEGIN, nowNs, 1, id, "GET");
            for (int i = 0; i < 100; i++) {
                nowNs += 10;
                trace.span(query, WHOLE, nowNs - 2, 1, 9L, 5L, null, "select");
            }
            if (id < 4) {
                trace.span(server, END, nowNs, 1, id, 1000L, null, id == 2 ? "a" : "b");
            }
        }
        Limits batchesOfTwenty = new Limits(1 << 20, 1 << 20, 1 << 20, 1 << 20, 1 << 20, 1000, 10, 10, 10, 10, 1 << 20);

        assertThat(paths(trace.write(), batchesOfTwenty))
                .containsExactlyInAnyOrder(
                        "/GET a (http:server) 1",
                        "/GET a (http:server)/select (jdbc:query) 100",
                        "/GET b (http:server) 2",
                        "/GET b (http:server)/select (jdbc:query) 200",
                        "/GET (http:server) 0",
                        "/GET (http:server)/select (jdbc:query) 100");
    }

    private static List<String> paths(Path trace, Limits limits) throws Exception {
        CallPaths paths = TimedTrace.digest(trace, limits).paths;
        return below(paths, paths.root(), "").toList();
    }

    private static Stream<String> below(CallPaths paths, CallTree tree, String path) {
        return tree.callees().stream().flatMap(callee -> {
            String name = path + "/" + paths.operationOf(callee).title();
            return Stream.concat(Stream.of(name + " " + callee.calls()), below(paths, callee, name));
        });
    }
}
