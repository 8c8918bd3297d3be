package dev.ringmark.decoder;

import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ringmark.decoder.select.EventSelector;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanResult;
import dev.ringmark.format.TextLayout;
import dev.ringmark.format.marker.MarkerFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpanResultsTest {
    private static final List<Field> FIELDS = MarkerFormat.parse("size %ld").fields();
    private static final EventType HTTP = new EventType(
            0,
            "http",
            "size %ld",
            FIELDS,
            EventLevel.INFO,
            "",
            SpanResult.of("status %ld", MarkerFormat.parse("status %ld").fields(), FIELDS));

    @TempDir
    Path root;

    @Test
    void aDefinitionSaysWhichOfItsFieldsAreTheResult() throws Exception {
        chunk(1);
        new TestTrace(root.resolve("whole")).declaring(new RecordedType(HTTP, false, false, 5));

        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            assertThat(cursor.definitions())
                    .extracting(
                            EventDefinition::spanPart,
                            each -> each.fields().stream()
                                    .map(EventDefinition.Field::name)
                                    .toList(),
                            EventDefinition::resultFields,
                            EventDefinition::resultFormat)
                    .containsExactlyInAnyOrder(
                            tuple(null, List.of("size"), 0, ""),
                            tuple(SpanPart.BEGIN, List.of("size"), 0, ""),
                            tuple(SpanPart.END, List.of("status"), 1, "status %ld"),
                            tuple(SpanPart.WHOLE, List.of("size", "status"), 1, "status %ld"));
        }
    }

    @Test
    void aCountOfMoreFieldsThanThereAreIsIgnored() throws Exception {
        writeRequests().editMetadata("result_fields = 1", "result_fields = 2");

        Decoded.Event end = Decoded.read(root).events().get(3);

        assertThat(end.fields()).isEqualTo("status 200");
        assertThat(end.definition().resultFields()).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "status == 500;                  b1 e1 e5 e6 b6",
                "status == 200;                  b2 e2",
                "status == null;                 b3 e3",
                "status != 500;                  b2 b3 e2 e3",
                "!(status == 500);               b2 b3 e2 e3 b4",
                "size < 30 && status == 500;     b1 e1",
                "size == 40 || status == 200;    b2 e2 b4",
                "size == 60 && status == 500;    e6 b6",
                "status == 500 && $tid == 1;     b1 e1 e6 b6",
                "size == 20;                     b2 e2"
            })
    void aFilterJudgesASpansFieldsAndResultTogether(String filter, String expected) throws Exception {
        writeRequests();

        assertThat(selected(new Selection().where(filter))).isEqualTo(expected);
    }

    @Test
    void otherConditionsStillApplyToEachEvent() throws Exception {
        writeRequests();
        String failed = "status == 500";

        assertThat(selected(new Selection().where(failed).between(0, 15))).isEqualTo("b1");
        assertThat(selected(new Selection().where(failed).between(15, 60))).isEqualTo("e1");
        assertThat(selected(new Selection().where(failed).ofThreads((id, name) -> id == 2)))
                .isEqualTo("e1 e5 e6");
    }

    @Test
    void spansThatOverlapAcrossStreamsAndChunksAreSelectedWhole() throws Exception {
        Random random = new Random(3);
        List<Long> open = new ArrayList<>();
        StringJoiner expected = new StringJoiner(" ");
        long timeNs = 1;
        for (int number = 1; number <= 3; number++) {
            TestTrace chunk = chunk(number);
            List<TestTrace.Packet> rings = List.of(chunk.packet(timeNs), chunk.packet(timeNs), chunk.packet(timeNs));
            for (int i = 0; i < 2000; i++, timeNs++) {
                TestTrace.Packet ring = rings.get(random.nextInt(rings.size()));
                boolean ends = open.size() > 50 || (!open.isEmpty() && random.nextBoolean());
                long id = ends ? open.remove(random.nextInt(open.size())) : timeNs;
                if (ends) {
                    end(ring, timeNs, id, id % 5);
                } else {
                    begin(ring, timeNs, id, id % 3);
                    open.add(id);
                }
                if (id % 3 != 0 && id % 5 == 2) {
                    expected.add((ends ? "e" : "b") + id);
                }
            }
            for (int i = 0; i < rings.size(); i++) {
                chunk.append("ring-" + i, rings.get(i).bytes());
            }
        }
        List<String> ended = new ArrayList<>(List.of(expected.toString().split(" ", -1)));
        open.forEach(id -> ended.remove("b" + id));

        assertThat(ended).hasSizeGreaterThan(500);
        assertThat(selected(new Selection().where("size != 0 && status == 2"))).isEqualTo(String.join(" ", ended));
    }

    @Test
    void pastTheLimitOfOpenSpansTheOldestIsJudgedInHalves() throws Exception {
        TestTrace trace = chunk(1);
        long last = EventSelector.MAX_OPEN_SPANS + 1;
        for (long first = 1; first <= last; first += 5000) {
            TestTrace.Packet packet = trace.packet(first);
            for (long id = first; id < first + 5000 && id <= last; id++) {
                begin(packet, id, id, 0);
            }
            trace.append("ring-0", packet.bytes());
        }
        TestTrace.Packet ends = trace.packet(last + 1);
        end(ends, last + 1, 2, 500L);
        end(ends, last + 2, 1, 500L);
        trace.append("ring-0", ends.bytes());

        assertThat(selected(new Selection().where("status == 500"))).isEqualTo("b2 e2 e1");
    }

    @Test
    void damageIsReportedOnceAndTheSpansBeforeItAreJudged() throws Exception {
        Path ring = writeRequests().directory.resolve("ring-0");
        TestTrace.Packet later = chunk(1).packet(200);
        begin(later, 200, 9, 90);
        Files.write(ring, Arrays.copyOf(later.bytes(), 80), StandardOpenOption.APPEND);

        Decoded decoded = Decoded.select(new Selection().where("!(status == 500) && size > 20"), root);

        assertThat(decoded.fields()).containsExactly("size 30", "status null", "size 40");
        assertThat(decoded.damage()).hasSize(1);
    }

    /** Span 4 never ends, 5 has no beginning, and the end of 6 is merged before its beginning. */
    private TestTrace writeRequests() throws IOException {
        TestTrace trace = chunk(1);
        TestTrace.Packet ends = trace.packet(1);
        TestTrace.Packet beginnings = trace.packet(1);
        begin(beginnings, 10, 1, 10);
        begin(beginnings, 20, 2, 20);
        begin(beginnings, 30, 3, 30);
        end(ends, 40, 2, 200L);
        end(ends, 50, 3, null);
        end(ends, 60, 1, 500L);
        begin(beginnings, 70, 4, 40);
        end(ends, 80, 5, 500L);
        end(ends, 90, 6, 500L);
        begin(beginnings, 90, 6, 60);
        trace.append("ring-0", ends.bytes());
        trace.append("ring-1", beginnings.bytes());
        return trace;
    }

    private TestTrace chunk(int number) throws IOException {
        return TestTrace.chunk(root.resolve("shop"), number).declaring(RecordedType.plain(HTTP));
    }

    private static void begin(TestTrace.Packet packet, long timeNs, long id, long size) {
        packet.eventWithId(
                BEGIN.eventId(HTTP),
                timeNs,
                1,
                null,
                fields -> fields.putLong(id).putLong(size));
    }

    private static void end(TestTrace.Packet packet, long timeNs, long id, Long status) {
        packet.eventWithId(END.eventId(HTTP), timeNs, 2, null, fields -> {
            TestTrace.putText(fields.putLong(id).putLong(1), TextLayout.nullBytes());
            fields.put((byte) (status == null ? 0 : 1));
            if (status != null) {
                fields.putLong(status);
            }
        });
    }

    /** As in {@code b1 e1}, for the beginning and the end of span 1. */
    private String selected(Selection selection) throws TraceException {
        StringJoiner events = new StringJoiner(" ");
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {
            throw new AssertionError(damage.message());
        })) {
            cursor.select(selection);
            while (cursor.next()) {
                events.add((cursor.definition().spanPart() == SpanPart.BEGIN ? "b" : "e") + cursor.spanId());
            }
        }
        return events.toString();
    }
}
