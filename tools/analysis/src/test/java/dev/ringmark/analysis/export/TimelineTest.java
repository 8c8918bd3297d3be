package dev.ringmark.analysis.export;

import static dev.ringmark.analysis.export.Viewed.INSTANT;
import static dev.ringmark.analysis.export.Viewed.UNFINISHED;
import static dev.ringmark.analysis.sql.SampleTrace.ORIGIN_NS;
import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.Requests;
import dev.ringmark.analysis.Routes;
import dev.ringmark.analysis.explain.Incident;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.format.EventType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimelineTest {
    @TempDir
    Path root;

    @Test
    void spansThatNestAreOnTheirThreadAndOthersBesideIt() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType work = trace.defineSpans("work", "n %ld", false);
        trace.span(work, BEGIN, 11, 1, 1L, 1L)
                .span(work, BEGIN, 12, 1, 2L, 2L)
                .span(work, END, 13, 1, 2L, 1L, "boom")
                .span(work, BEGIN, 14, 1, 3L, 3L)
                .span(work, END, 20, 1, 1L, 10L, null)
                .span(work, END, 21, 2, 3L, 7L, null)
                .span(work, END, 30, 2, 4L, 5L, null)
                .span(work, BEGIN, 40, 1, 5L, 5L)
                .lose(50, 17);

        assertThat(Viewed.inBothFormats(trace.write(), ORIGIN_NS))
                .containsExactly(
                        new Viewed("shop/t1", "work", 10, 20, "{n=1}"),
                        new Viewed("shop/t1", "work", 12, 13, "{n=2 @failure=boom}"),
                        new Viewed("shop/-", "work", 14, 21, "{n=3}"),
                        new Viewed("shop/t2", "work", 25, 30, "{@beginning=missing}"),
                        new Viewed("shop/t1", "work", 40, UNFINISHED, "{n=5}"),
                        new Viewed(
                                "shop/losses",
                                "lost events",
                                50,
                                INSTANT,
                                "{events=17 cause=rings_full since=2023-11-14T22:14:00.000000000Z}"));
    }

    @Test
    void slicesAreNamedByTheirOperations() throws Exception {
        assertThat(Viewed.inBothFormats(Routes.write(root), ORIGIN_NS))
                .extracting(Viewed::name)
                .startsWith("job", "GET /a (http:server)", "select ? (jdbc:query)")
                .endsWith("POST (http:server)");
    }

    @Test
    void anArrowLeadsFromTheSubmitterToEachTask() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        String format = "queued_ns %ld submitter_tid %ld";
        EventType task = trace.defineSpans("executor:task", format, false);
        EventType whole = trace.defineSpans("executor:task", format, true);
        trace.event(trace.define("tick", ""), 1, 1)
                .span(task, BEGIN, 100, 2, 1L, 30L, 1L)
                .span(task, END, 110, 2, 1L, 10L, null)
                .span(whole, WHOLE, 210, 1, 2L, 10L, null, 0L, 2L)
                .span(whole, WHOLE, 310, 1, 3L, 10L, null, 5L, 0L)
                .span(task, BEGIN, 400, 2, 4L, 50L, 7L);

        assertThat(Viewed.inBothFormats(trace.write(), ORIGIN_NS))
                .containsExactly(
                        new Viewed("shop/t1", "tick", 1, INSTANT, "{}"),
                        new Viewed("shop/t1", "executor:submit", 70, 70, "{} to 1"),
                        new Viewed("shop/t2", "executor:task", 100, 110, "{queued_ns=30 submitter_tid=1} from 1"),
                        new Viewed("shop/t2", "executor:submit", 199, 199, "{} to 2"),
                        new Viewed("shop/t1", "executor:task", 200, 210, "{queued_ns=0 submitter_tid=2} from 2"),
                        new Viewed("shop/t1", "executor:task", 300, 310, "{queued_ns=5 submitter_tid=0}"),
                        new Viewed("shop/#7", "executor:submit", 350, 350, "{} to 3"),
                        new Viewed(
                                "shop/t2", "executor:task", 400, UNFINISHED, "{queued_ns=50 submitter_tid=7} from 3"));
    }

    @Test
    void anArrowLeadsFromACallToTheRequestThatAnsweredItThoughThatEndsLater() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType client = trace.defineSpans("http:client", "path %s port %ld local_port %ld", false);
        EventType server = trace.defineSpans("http:server", "path %s port %ld peer_port %ld", false);
        trace.span(client, BEGIN, 10, 1, 1L, "/a", 80L, 5001L)
                .span(server, BEGIN, 20, 2, 2L, "/a", 80L, 5002L)
                .span(server, END, 25, 2, 2L, 5L, null)
                .span(server, BEGIN, 30, 2, 3L, "/a", 80L, 5001L)
                .span(client, END, 40, 1, 1L, 30L, null)
                .span(server, END, 50, 2, 3L, 20L, null);

        assertThat(Viewed.inBothFormats(trace.write(), ORIGIN_NS))
                .filteredOn(slice -> slice.name().startsWith("call:"))
                .containsExactly(
                        new Viewed("shop/t1", "call:send", 10, 10, "{} to 1"),
                        new Viewed("shop/t2", "call:receive", 30, 30, "{} from 1"));
    }

    @Test
    void aResultIsAmongTheArgumentsOfItsSlice() throws Exception {
        assertThat(Viewed.inBothFormats(Requests.write(root), ORIGIN_NS))
                .extracting(Viewed::arguments)
                .containsExactly(
                        "{path=/a size=10 status=200 route=/{x}}",
                        "{rows=99 rows_2=31 in=7}",
                        "{wrote=512}",
                        "{path=/b size=20 status=500 route=/{x} @failure=boom}",
                        "{path=/c size=30 status=null route=null}",
                        "{status=500 route=/lost @beginning=missing}",
                        "{path=/d size=40}");
    }

    /** With few distinct times, so that many are equal. */
    @Test
    void everySpanKeepsItsTimesHoweverSpansOverlap() throws Exception {
        record Open(long id, int startNs, int thread, boolean whole) {}
        SampleTrace trace = new SampleTrace(root);
        EventType paired = trace.defineSpans("paired", "n %ld", false);
        EventType whole = trace.defineSpans("whole", "n %ld", true);
        Random random = new Random(5);
        List<Open> open = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        int now = 0;
        for (long step = 0; step < 20_000; step++) {
            now += random.nextInt(3);
            if (open.isEmpty() || (open.size() < 8 && random.nextBoolean())) {
                Open span = new Open(step, now, 1 + random.nextInt(2), random.nextInt(4) == 0);
                open.add(span);
                if (!span.whole()) {
                    trace.span(paired, BEGIN, now, span.thread(), step, step);
                }
                continue;
            }
            Open span = open.remove(random.nextInt(4) == 0 ? random.nextInt(open.size()) : open.size() - 1);
            int thread = random.nextInt(10) == 0 ? 3 - span.thread() : span.thread();
            long durationNs = (long) now - span.startNs();
            if (span.whole()) {
                trace.span(whole, WHOLE, now, thread, span.id(), durationNs, null, span.id());
            } else {
                trace.span(paired, END, now, thread, span.id(), durationNs, null);
            }
            expected.add(span.startNs() + " " + now + " {n=" + span.id() + "}");
        }
        open.stream()
                .filter(span -> !span.whole())
                .forEach(span -> expected.add(span.startNs() + " -1 {n=" + span.id() + "}"));

        List<Viewed> viewed = Viewed.inBothFormats(trace.write(), ORIGIN_NS);

        assertThat(viewed.stream()
                        .map(span -> span.startNs() + " " + span.endNs() + " " + span.arguments())
                        .sorted()
                        .toList())
                .isEqualTo(expected.stream().sorted().toList());
        assertThat(viewed.stream().filter(span -> span.row().equals("shop/-")).count())
                .isBetween(1L, viewed.size() / 2L);
    }

    @Test
    void aSpanKeepsItsThreadAroundAnyNumberOfChildren() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType work = trace.defineSpans("work", "", false);
        trace.span(work, BEGIN, 0, 1, -1L).span(work, END, 1, 1, -1L, 1L, null).span(work, BEGIN, 2, 1, 0L);
        for (int i = 1; i <= 100; i++) {
            trace.span(work, BEGIN, 10 * i, 1, (long) i).span(work, END, 10 * i + 5, 1, (long) i, 5L, null);
        }
        trace.span(work, END, 2000, 1, 0L, 1998L, null);

        assertThat(Viewed.inBothFormats(trace.write(), ORIGIN_NS))
                .hasSize(102)
                .extracting(Viewed::row)
                .containsOnly("shop/t1");
    }

    @Test
    void namesAndValuesSurvive() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        String name = "a\"\\é😀";
        String text = "\0\n\033" + "é".repeat(1000);
        EventType type = trace.define(name, "n %ld x %f ok %b s %s bad %s none %s");
        trace.event(type, 1, 1, Long.MIN_VALUE, 0.1, true, text, new byte[] {-1}, null);

        assertThat(Viewed.inBothFormats(trace.write(), ORIGIN_NS))
                .containsExactly(new Viewed(
                        "shop/t1",
                        name,
                        1,
                        INSTANT,
                        "{n=-9223372036854775808 x=0.1 ok=true s=" + text + " bad=\uFFFD none=null}"));
    }

    @Test
    void messagesOfEveryLengthAreFramed() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType type = trace.define("e", "s %s n %ld");
        List<String> expected = new ArrayList<>();
        for (int length = 0; length < 600; length++) {
            trace.event(type, length, 1, "x".repeat(length), -1L);
            expected.add("{s=" + "x".repeat(length) + " n=-1}");
        }

        assertThat(Viewed.inBothFormats(trace.write(), ORIGIN_NS))
                .extracting(Viewed::arguments)
                .isEqualTo(expected);
    }

    @Test
    void foreignEventsWithoutAThreadHaveARow() throws Exception {
        SampleTrace.foreign(root, "u8 c;", "u64 big; struct { s8 xs[2]; } s[1];", "07 ffffffffffffffff ff02");

        assertThat(Viewed.inBothFormats(root, 0))
                .containsExactly(new Viewed(
                        "-/events", "e", 5, INSTANT, "{big=18446744073709551615 s=[{xs=[-1 2]}] @context={c=7}}"));
    }

    @Test
    void processesThatShareAnIdStayApart() throws Exception {
        for (String instance : List.of("a", "b")) {
            SampleTrace trace = new SampleTrace(root.resolve(instance));
            trace.event(trace.define("tick", ""), 1, 1).write();
        }

        assertThat(Viewed.inBothFormats(root, ORIGIN_NS))
                .extracting(Viewed::row)
                .containsExactly("shop/t1", "shop[42] on host/t1");
    }

    @Test
    void aTraceWithoutEventsIsAValidFile() throws Exception {
        assertThat(Viewed.inBothFormats(new SampleTrace(root).write(), ORIGIN_NS))
                .isEmpty();
    }

    @Test
    void theJvmsEventsAreSlicesAtTheirOwnTimesWithTheirWaiters(@TempDir Path directory) throws Exception {
        List<Viewed> viewed = Viewed.inBothFormats(Incident.write(directory), 1_700_000_040_000_000_000L);

        assertThat(viewed)
                .filteredOn(slice -> slice.name().startsWith("jvm:"))
                .map(slice -> slice.row() + " " + slice.name() + " " + slice.startNs() / 1_000_000 + " "
                        + slice.endNs() / 1_000_000)
                .containsExactly(
                        "shop/auditor jvm:sleep 100 199",
                        "shop/second jvm:monitor_enter 102 201",
                        "shop/first jvm:monitor_enter 111 200",
                        "shop/- jvm:safepoint 207 213",
                        "shop/- jvm:gc_pause 208 212");
    }

    @Test
    void aSpanIsNotDrawnInsideOneOfAnotherRequest(@TempDir Path directory) throws Exception {
        TimedTrace trace = new TimedTrace(directory, "shop").withRequests();
        EventType request = trace.define("request", "");
        EventType query = trace.define("query", "");
        trace.in(1)
                .at(10)
                .begin(request, 1)
                .in(2)
                .at(20)
                .begin(request, 2)
                .in(1)
                .at(30)
                .begin(query, 3)
                .at(40)
                .end(query, 3, 10, null);
        trace.in(2).at(50).end(request, 2, 30, null).in(1).at(60).end(request, 1, 50, null);

        assertThat(Viewed.inBothFormats(trace.finish(), 1_700_000_040_000_000_000L))
                .map(slice -> slice.row() + " " + slice.name())
                .containsExactly("shop/main request", "shop/- request", "shop/main query");
    }
}
