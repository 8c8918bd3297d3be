package dev.ringmark.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.Attribute;
import dev.ringmark.Level;
import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.Tracepoint;
import dev.ringmark.probe.Capture;
import dev.ringmark.probe.CapturedSpan;
import dev.ringmark.probe.CapturedSpan.Outcome;
import dev.ringmark.probe.Event;
import dev.ringmark.probe.EventInfo;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Captures, and through them what any generic probe sees. */
@SuppressWarnings("ArrayRecordComponent")
class CaptureTest {
    record Point(int x, Level level) {}

    record Scalars(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

    record Boxes(Boolean z, Byte b, Short s, Character c, Integer i, Long l, Float f, Double d) {}

    record Others(String text, Level level, UUID id, Instant at, Duration took, List<String> live, Point point) {}

    record Rows(boolean[] z, byte[] b, short[] s, char[] c, int[] i, long[] l, float[] f, double[] d) {}

    private static final Marker QUERY = Marker.define(
            "capture:query",
            "size %d",
            Level.DEBUG,
            Attribute.description("One query"),
            Attribute.unit("size", "rows"),
            Attribute.threshold(Duration.ofDays(1)));

    @RegisterExtension
    final ProbeFixture fixture = new ProbeFixture();

    @Test
    void aSpanIsOneThingWithItsResultDurationAndOutcome() {
        Marker http = Marker.define("capture:http", "path %s", Attribute.result("status %d"));
        Capture capture = Capture.during("capture:*", () -> {
            Span outer = http.span("/outer");
            Span query = QUERY.span(3);
            QUERY.mark(4);
            // They overlap, and another thread ends the first.
            CompletableFuture.runAsync(() -> outer.end(200)).join();
            query.fail("no such row");
            query.close();
            var unused = http.span("/left open");
        });

        assertThat(capture.spans())
                .extracting(CapturedSpan::outcome)
                .containsExactly(Outcome.SUCCEEDED, Outcome.FAILED, Outcome.OPEN);
        CapturedSpan outer = capture.spans("capture:http").get(0);
        assertThat(outer.values()).containsExactly(Map.entry("path", "/outer"), Map.entry("status", 200L));
        assertThat(outer.duration())
                .isEqualTo(capture.events("capture:http").get(1).duration());
        assertThat(outer.thread()).isSameAs(Thread.currentThread());
        assertThat(outer.failure()).isNull();
        assertThat(capture.spans("capture:query"))
                .extracting(CapturedSpan::failure)
                .containsExactly("no such row");
        CapturedSpan open = capture.spans().get(2);
        assertThat(open.get("status")).isNull();
        assertThatThrownBy(open::failure).hasMessageContaining("/left open").hasMessageContaining("has not ended");
        assertThatThrownBy(open::duration).isInstanceOf(IllegalStateException.class);
    }

    /** It compiles only if the calls throw nothing wider than the two exceptions. */
    @Test
    void workMayThrowTwoKindsOfCheckedException() throws IOException, TimeoutException {
        try (Capture capture = Capture.start("capture:query")) {
            int size = QUERY.span(0)
                    .throwing(IOException.class, TimeoutException.class)
                    .call(() -> load(0));
            QUERY.span(0).throwing(IOException.class, TimeoutException.class).run(() -> load(0));
            assertThatThrownBy(() -> QUERY.span(1)
                            .throwing(IOException.class, TimeoutException.class)
                            .call(() -> load(1)))
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> QUERY.span(2)
                            .throwing(IOException.class, TimeoutException.class)
                            .run(() -> load(2)))
                    .isInstanceOf(TimeoutException.class);

            assertThat(size).isEqualTo(7);
            assertThat(capture.spans())
                    .extracting(CapturedSpan::failure)
                    .containsExactly(
                            null, null, "java.io.IOException: gone", "java.util.concurrent.TimeoutException: late");
        }
    }

    private static int load(int fault) throws IOException, TimeoutException {
        return switch (fault) {
            case 1 -> throw new IOException("gone");
            case 2 -> throw new TimeoutException("late");
            default -> 7;
        };
    }

    @Test
    void primitivesAndTheirBoxesGiveTheSameBasicValues() {
        Object[] expected = {true, -1L, -2L, "é", -3L, Long.MIN_VALUE, 1.5f, -0.0};

        assertThat(valuesOf(new Scalars(true, (byte) -1, (short) -2, 'é', -3, Long.MIN_VALUE, 1.5f, -0.0)))
                .containsExactly(expected);
        assertThat(valuesOf(new Boxes(true, (byte) -1, (short) -2, 'é', -3, Long.MIN_VALUE, 1.5f, -0.0)))
                .containsExactly(expected);
        assertThat(valuesOf(new Boxes(null, null, null, null, null, null, null, null)))
                .hasSize(8)
                .containsOnlyNulls();
    }

    @Test
    void liveObjectsAreNoValues() {
        UUID id = new UUID(1, 2);

        assertThat(valuesOf(new Others(
                        "a", Level.WARN, id, Instant.MAX, Duration.ofDays(-1), List.of(), new Point(1, Level.INFO))))
                .containsExactly("a", "WARN", id, Instant.MAX, Duration.ofDays(-1), Map.of("x", 1L, "level", "INFO"));
        assertThat(valuesOf(new Others(null, null, null, null, null, null, null)))
                .hasSize(6)
                .containsOnlyNulls();
    }

    @Test
    void arraysAreCopied() {
        Rows rows = new Rows(
                new boolean[] {true},
                new byte[] {1},
                new short[] {2},
                new char[] {'c'},
                new int[] {3},
                new long[] {4},
                new float[] {5},
                new double[0]);
        Tracepoint<Rows> tracepoint = Tracepoint.define("capture:reused", Rows.class);

        assertThat(valuesOf(rows)).containsExactly(rows.z, rows.b, rows.s, rows.c, rows.i, rows.l, rows.f, rows.d);
        Capture capture = Capture.during("capture:reused", () -> {
            tracepoint.emit(rows);
            rows.i[0] = 99;
        });
        assertThat(capture.events().get(0).get("i")).isEqualTo(new int[] {3});
    }

    @Test
    void aMarkersValuesAreThoseThatAReaderWouldFind() {
        Marker narrow = Marker.define("capture:narrow", "a %hhd b %hhu c %c d %s");
        Marker wide = Marker.define("capture:wide", "a %d b %f c %b d %s e %s f #4u%u");

        List<Event> events = Capture.during("capture:*", () -> {
                    narrow.mark(0x1ff, -1, 'x', 42);
                    wide.mark(-5, 2.5, true, Optional.empty(), null, -1);
                })
                .events();

        assertThat(checkedValues(events.get(0))).containsExactly(-1L, 255L, "x", "42");
        assertThat(checkedValues(events.get(1))).containsExactly(-5L, 2.5, true, "Optional.empty", null, 0xffffffffL);
        assertThat(events.get(0).record()).isNull();
        assertThatThrownBy(() -> events.get(0).get("e"))
                .hasMessage("capture:narrow has no field \"e\", only [a, b, c, d]");
    }

    @Test
    void aSpanGivesTwoEventsWhateverItsLevelAndThreshold() throws Exception {
        TraceId request = TraceId.of("req-1");
        Capture capture = Capture.during("*", () -> {
            RequestContext.Scope scope = RequestContext.open(request);
            Span span = QUERY.span(3);
            scope.close();
            span.fail(new IOException("first"));
            span.fail("second");
            CompletableFuture.runAsync(span::close, work -> new Thread(work, "closer").start())
                    .get();
            span.close();
        });

        assertThat(capture.events()).extracting(Event::phase).containsExactly(Event.Phase.BEGIN, Event.Phase.END);
        Event end = capture.events().get(1);
        assertThat(end.spanId()).isEqualTo(capture.events().get(0).spanId());
        assertThat(end.traceId()).isEqualTo(request);
        assertThat(end.thread().getName()).isEqualTo("closer");
        assertThat(end.failure()).isEqualTo("java.io.IOException: first");
        assertThat(end.duration()).isPositive();
        assertThat(end.values()).isEqualTo(Map.of("size", 3L));
        assertThat(end.info().level()).isEqualTo(Level.DEBUG);
        assertThat(end.info().description()).isEqualTo("One query");
        assertThat(end.info().fields().get(0).unit()).isEqualTo("rows");
    }

    @Test
    void capturesOverlapAndKeepOnlyWhatCameWhileTheyWereOpen() {
        Tracepoint<Point> point = Tracepoint.define("capture:point", Point.class);
        Capture outer = Capture.start("capture:*");
        point.emit(new Point(1, null));
        Capture inner =
                Capture.during("capture:*", () -> point.span(new Point(2, null)).run(() -> QUERY.mark(1)));
        outer.close();
        point.emit(new Point(3, null));

        assertThat(outer.records(Point.class)).extracting(Point::x).containsExactly(1, 2);
        assertThat(inner.records(Point.class)).extracting(Point::x).containsExactly(2);
        assertThat(inner.events("capture:query")).hasSize(1);
    }

    @Test
    void aBlockThatThrowsEndsItsCapture() {
        assertThatThrownBy(() -> Capture.during("capture:query", () -> {
                    throw new IOException("from the block");
                }))
                .hasMessage("from the block");

        assertThat(QUERY.enabled()).isFalse();
    }

    @Test
    void wrongPatternsThrow() {
        assertThatThrownBy(() -> Capture.start(" , ")).isInstanceOf(IllegalArgumentException.class);

        assertThat(fixture.takeOnlyReport()).contains("holds no pattern");
    }

    @SuppressWarnings("unchecked")
    private static <T extends Record> List<Object> valuesOf(T record) {
        Class<T> type = (Class<T>) record.getClass();
        Tracepoint<T> tracepoint = Tracepoint.define("capture:" + type.getSimpleName(), type);
        Capture capture = Capture.during("capture:*", () -> tracepoint.emit(record));
        assertThat(capture.records(type)).singleElement().isSameAs(record);
        return checkedValues(capture.events().get(0));
    }

    /** Each value has the class that its field promises. */
    private static List<Object> checkedValues(Event event) {
        List<Object> values = new ArrayList<>();
        for (EventInfo.Field field : event.info().fields()) {
            values.add(field.type().cast(event.get(field.name())));
        }
        return values;
    }
}
