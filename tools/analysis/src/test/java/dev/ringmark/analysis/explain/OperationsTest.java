package dev.ringmark.analysis.explain;

import static dev.ringmark.analysis.explain.ExplainerTest.explain;
import static dev.ringmark.analysis.explain.Incident.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ringmark.analysis.Requests;
import dev.ringmark.analysis.events.StackFrames;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperationsTest {
    @TempDir
    Path root;

    private long nowNs;
    private long nextId = 1;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void manyCallsOfOneStatementAreNotTakenForTheOneOfAnother(boolean isNamed) throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType request = trace.define("request", "");
        EventType query = trace.define(
                "org.h2.Statement::executeQuery", "sql %s", isNamed ? new String[] {"sql"} : new String[0]);
        for (int i = 0; i <= 20; i++) {
            long startNs = nowNs;
            long id = nextId++;
            trace.at(nowNs).begin(request, id);
            call(trace, query, 5 * MS, "select * from orders");
            for (int item = 0; item < (i == 20 ? 886 : 3); item++) {
                call(trace, query, MS / 10, "select name from product");
            }
            trace.end(request, id, nowNs - startNs, null);
        }

        Explanation slow = explain(trace.finish(), 1).get(0);

        assertThat(slow.cause())
                .isEqualTo(
                        "88.6 ms (95%) in 886 calls of select name from product (Statement::executeQuery), typically 3");
        assertThat(slow.calls().subList(1, 3))
                .extracting(Explanation.Path::calls, Explanation.Path::values)
                .containsExactly(tuple(886L, "sql select name from product"), tuple(1L, "sql select * from orders"));
    }

    @Test
    void callsThatOnlyGotSlowerOrHaveManyKeysAreNotSplitOrBlamedForTheirNumber() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType request = trace.define("request", "");
        EventType get = trace.define("cache:get", "key %s");
        for (int i = 0; i <= 20; i++) {
            long startNs = nowNs;
            long id = nextId++;
            trace.at(nowNs).begin(request, id);
            for (int item = 0; item < 10; item++) {
                call(trace, get, i == 20 ? 10 * MS : MS, "key" + item);
            }
            trace.end(request, id, nowNs - startNs, null);
        }

        Explanation slow = explain(trace.finish(), 1).get(0);

        assertThat(slow.cause()).isEqualTo("100 ms (100%) of own time in 10 calls of cache:get");
        assertThat(ExplanationText.body(slow)).contains("cache:get (the longest: key key0)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSpanIsComparedOnlyWithItsRouteAndNotWithAFew(boolean isNamed) throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType request = trace.define(
                "jakarta.servlet.HttpServlet::service", "route %s", isNamed ? new String[] {"route"} : new String[0]);
        for (int i = 0; i < 100; i++) {
            call(trace, request, MS, "/health");
        }
        for (int i = 0; i < 10; i++) {
            call(trace, request, (i == 0 ? 300 : 50) * MS, "/search");
        }
        for (int i = 0; i < 3; i++) {
            call(trace, request, (i == 0 ? 200 : 2) * MS, "/export");
        }

        assertThat(explain(trace.finish(), 2, isNamed ? new String[0] : new String[] {"route"}))
                .map(ExplanationText::headline)
                .containsExactly(
                        "/search (HttpServlet::service) took 300 ms; typical of 10: 50 ms",
                        "/export (HttpServlet::service) took 200 ms; 3 of its kind are too few to compare");
    }

    @Test
    void aResultMayBePartOfTheOperation() throws Exception {
        assertThat(explain(Requests.write(root), 1, "path", "status")
                        .get(0)
                        .span()
                        .operation()
                        .title())
                .isEqualTo("/a status=200 (http)");
    }

    @Test
    void aProxyAndItsTargetAreOneCall() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType request = trace.define("request", "");
        EventType proxy = trace.define("shop.Orders$$SpringCGLIB$$0::place", "");
        EventType target = trace.define("shop.Orders::place", "");
        trace.at(0).begin(request, 1).at(MS).begin(proxy, 2).at(2 * MS).begin(target, 3);
        trace.at(8 * MS)
                .end(target, 3, 6 * MS, null)
                .at(9 * MS)
                .end(proxy, 2, 8 * MS, null)
                .at(10 * MS)
                .end(request, 1, 10 * MS, null);

        assertThat(explain(trace.finish(), 1).get(0).calls())
                .extracting(path -> path.operation().title(), Explanation.Path::calls, Explanation.Path::ownNs)
                .containsExactly(tuple("request", 1L, 2 * MS), tuple("Orders::place", 1L, 8 * MS));
    }

    @Test
    void pastItsMemoryItSaysThatShortCallsAreLeftOut() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType job = trace.define("job", "");
        EventType step = trace.define("step", "name %s");
        trace.at(0).begin(job, nextId++);
        for (int i = 0; i < 2000; i++) {
            call(trace, step, i == 7 ? 900 * MS : 1000 + i, "step" + i);
        }
        Path written = trace.end(job, 1, nowNs, null).finish();

        try (EventCursor cursor = TimedTrace.open(written)) {
            Explanation slow = Explainer.explain(
                            Candidates.read(cursor, 1, List.of()), () -> TimedTrace.open(written), 50_000)
                    .get(0);

            assertThat(slow.calls().get(1).calls()).isLessThan(400);
            assertThat(slow.calls().get(1).values()).isEqualTo("name step7");
            assertThat(slow.notes()).anyMatch(note -> note.contains("too many calls"));
        }
    }

    @Test
    void libraryFramesAreFoldedAroundTheServicesOwn() {
        assertThat(StackFrames.fold(List.of(
                        "sun.nio.ch.Net.poll",
                        "org.postgresql.core.Stream.read:1",
                        "org.springframework.jdbc.Template.query:2",
                        "com.shop.Orders.find:3",
                        "org.springframework.aop.Invocation.proceed:4",
                        "com.shop.Orders$$SpringCGLIB$$0.find",
                        "com.shop.Page.get:5",
                        "org.apache.catalina.Valve.invoke:6")))
                .containsExactly(
                        "... 2 library frames",
                        "at org.springframework.jdbc.Template.query:2",
                        "at com.shop.Orders.find:3",
                        "... 2 library frames",
                        "at com.shop.Page.get:5");
    }

    private void call(TimedTrace trace, EventType type, long durationNs, String value) throws IOException {
        long id = nextId++;
        trace.at(nowNs).begin(type, id, value);
        nowNs += durationNs;
        trace.at(nowNs).end(type, id, durationNs, null);
    }
}
