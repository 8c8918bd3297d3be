package dev.ringmark.analysis.explain;

import static dev.ringmark.analysis.explain.ExplainerTest.explain;
import static dev.ringmark.analysis.explain.Incident.MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.print.TreePrinter;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests as the built-in probes record them. */
class FollowingTest {
    @TempDir
    Path root;

    private record Service(
            TimedTrace trace,
            EventType server,
            EventType client,
            EventType task,
            EventType connect,
            EventType release,
            EventType sleep) {
        static Service of(Path directory, String name, long pid) throws IOException {
            TimedTrace trace = new TimedTrace(directory.resolve(name), name, pid).withRequests();
            return new Service(
                    trace,
                    trace.define("http:server", "method %s path %s port %ld peer_port %ld", "method", "path"),
                    trace.define("http:client", "method %s host %s port %ld path %s local_port %ld", "method", "path"),
                    trace.define("executor:task", "pool %s queued_ns %ld submitter_tid %ld", "pool"),
                    trace.define("jdbc:connect", "pool %s", "pool"),
                    trace.define("jdbc:release", "pool %s held_ns %ld"),
                    trace.defineReported("jvm:sleep", "waiter_tid %ld"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        // The client's port, the server's request id, whether a like request arrives meanwhile, whether it is followed.
        "5001, 7, true, true",
        "0, 1, true, true",
        "0, 7, false, true",
        "0, 7, true, false",
        "5999, 7, false, false"
    })
    void aCallIsFollowedThroughAPoolIntoTheRequestThatAnsweredItUnlessInDoubt(
            long localPort, long servedId, boolean hasTwin, boolean isFollowed) throws Exception {
        Service shop = Service.of(root, "shop", 42);
        shop.trace.in(1).on(1, "main").at(0).begin(shop.server, 1, "POST", "/checkout", 80L, 4000L);
        shop.trace.on(2, "pool-2-thread-1").at(10 * MS).begin(shop.task, 2, "pool-2", 8 * MS, 1L);
        shop.trace
                .at(11 * MS)
                .begin(shop.client, 3, "GET", "localhost", 81L, "/stock", localPort)
                .at(519 * MS)
                .end(shop.client, 3, 508 * MS, null);
        // The task ends after the request that it has woken.
        shop.trace.on(1, "main").at(530 * MS).end(shop.server, 1, 530 * MS, null);
        shop.trace
                .on(2, "pool-2-thread-1")
                .at(531 * MS)
                .end(shop.task, 2, 521 * MS, null)
                .finish();
        Service stock = Service.of(root, "stock", 43);
        stock.trace.in(servedId).on(1, "exec-1").at(12 * MS).begin(stock.server, 11, "GET", "/stock", 81L, 5001L);
        if (hasTwin) {
            stock.trace
                    .in(8)
                    .on(2, "exec-2")
                    .at(20 * MS)
                    .begin(stock.server, 12, "GET", "/stock", 81L, 5002L)
                    .at(21 * MS)
                    .end(stock.server, 12, MS, null);
        }
        stock.trace
                .in(servedId)
                .on(1, "exec-1")
                .at(518 * MS)
                .end(stock.server, 11, 506 * MS, null)
                .reported(stock.sleep, 13 * MS, 501 * MS, 1L)
                .finish();

        Explanation slow = explain(root, 3).stream()
                .filter(one -> one.span().id() == 1)
                .findFirst()
                .orElseThrow();

        assertThat(slow.cause())
                .isEqualTo(
                        isFollowed
                                ? "501 ms (95%) in jvm:sleep, in GET /stock (http:server), which it called from pool-2-thread-1"
                                : "508 ms (96%) of own time in GET /stock (http:client) on pool-2-thread-1");
        assertThat(slow.parts()).map(Part::text).contains("the queue of pool-2");
        ByteArrayOutputStream tree = new ByteArrayOutputStream();
        try (EventCursor cursor = TimedTrace.open(root)) {
            TreePrinter.print(cursor, tree);
        }
        assertThat(tree.toString(UTF_8)).contains("ms    executor:task", "ms      http:client");
        assertThat(tree.toString(UTF_8).contains("peer_port 5001 [on stock[43] exec-1]"))
                .isEqualTo(isFollowed);
    }

    @Test
    void aWaitForAPoolNamesTheRequestsThatHadIt() throws Exception {
        Service shop = Service.of(root, "shop", 42);
        TimedTrace trace = shop.trace;
        trace.in(1).on(1, "a").at(0).begin(shop.server, 1, "GET", "/hog", 80L, 1L);
        trace.in(2)
                .on(2, "b")
                .begin(shop.server, 2, "GET", "/report", 80L, 2L)
                .on(9, "worker")
                .begin(shop.task, 3, "reports", 0L, 2L);
        trace.on(2, "b").at(MS).end(shop.server, 2, MS, null);
        trace.in(3)
                .on(3, "c")
                .at(10 * MS)
                .begin(shop.server, 4, "GET", "/order", 80L, 3L)
                .begin(shop.connect, 5, "db");
        trace.in(4).on(4, "d").begin(shop.server, 6, "GET", "/mail", 80L, 4L);
        trace.in(1)
                .on(1, "a")
                .at(100 * MS)
                .mark(shop.release, "db", 100 * MS)
                .at(101 * MS)
                .end(shop.server, 1, 101 * MS, null);
        trace.in(3).on(3, "c").end(shop.connect, 5, 91 * MS, null).at(110 * MS).end(shop.server, 4, 100 * MS, null);
        trace.in(2).on(9, "worker").at(200 * MS).end(shop.task, 3, 200 * MS, null);
        trace.in(4).begin(shop.task, 7, "reports", 189 * MS, 4L).at(209 * MS).end(shop.task, 7, 9 * MS, null);
        trace.on(4, "d").at(210 * MS).end(shop.server, 6, 200 * MS, null).finish();

        assertThat(explain(root, 10))
                .map(Explanation::cause)
                .contains(
                        "91 ms (91%) in the wait for a connection of db, held by GET /hog (http:server)",
                        "189 ms (95%) in the queue of reports, which ran tasks of GET /report (http:server)");
    }

    @Test
    void aTaskThatNobodyWaitsForIsNotBlamed() throws Exception {
        Service shop = Service.of(root, "shop", 42);
        shop.trace.in(1).on(1, "main").at(0).begin(shop.server, 1, "POST", "/order", 80L, 1L);
        shop.trace.on(2, "mailer").at(MS).begin(shop.task, 2, "mail", 0L, 1L);
        shop.trace.on(1, "main").at(100 * MS).end(shop.server, 1, 100 * MS, null);
        shop.trace
                .on(2, "mailer")
                .at(900 * MS)
                .end(shop.task, 2, 899 * MS, null)
                .finish();

        assertThat(explain(root, 2).get(1).cause()).isEqualTo("100 ms (100%) of own time in POST /order (http:server)");
    }
}
