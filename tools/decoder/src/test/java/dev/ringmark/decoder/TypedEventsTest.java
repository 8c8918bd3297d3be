package dev.ringmark.decoder;

import static dev.ringmark.decoder.TestTrace.putText;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanPart;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A whole span with a request id and every kind of value that may be null, as written and after edits. */
class TypedEventsTest {
    private static final FieldType BYTE = new FieldType.Int(1, true, false, 10);
    private static final EventType TYPE = new EventType(
            0,
            "query",
            "",
            List.of(
                    new Field("size", new FieldType.Boxed(BYTE), "KiB"),
                    new Field("id", FieldType.Pair.UUID),
                    new Field("at", FieldType.Pair.INSTANT),
                    new Field("took", FieldType.Pair.DURATION),
                    new Field("raw", new FieldType.Array(new FieldType.Int(1, false, false, 16))),
                    new Field("flags", new FieldType.Array(FieldType.BOOL)),
                    new Field("in", new FieldType.Struct(List.of(new Field("box", new FieldType.Boxed(BYTE)))))),
            EventLevel.WARN,
            "One query");
    private static final String VALUES =
            "size 5 id 00000000-0000-0001-0000-000000000002 at 1970-01-01T00:00:03.000000004Z"
                    + " took PT-0.5S raw 0xff+9 flags [ true ]+8 in { box null }";

    @TempDir
    Path root;

    @Test
    void givesTheDefinitionTheSpanAndTheValues() throws Exception {
        write(1, 3, 4);

        assertThat(Decoded.read(root).fields()).containsExactly(VALUES);
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            assertThat(cursor.next()).isTrue();
            EventDefinition definition = cursor.definition();
            assertThat(definition.level()).hasToString("WARN");
            assertThat(definition.description()).isEqualTo("One query");
            assertThat(definition.spanPart()).hasToString("WHOLE");
            assertThat(definition.thresholdNs()).isEqualTo(10);
            assertThat(definition.fields())
                    .extracting(field -> field.name() + field.unit())
                    .containsExactly("sizeKiB", "id", "at", "took", "raw", "flags", "in");
            assertThat(List.of(cursor.traceIdHigh(), cursor.traceIdLow(), cursor.spanId(), cursor.spanDurationNs()))
                    .containsExactly(11L, 12L, 13L, 14L);
            assertThat(cursor.spanFailed()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "whole"       | "half"          | span 13 duration_ns 14 failure 'no' size 5 id 0
            "whole"       | 7               | span 13 duration_ns 14 failure 'no' size 5 id 0
            "whole"       | "begin"         | duration_ns 14 failure 'no' size 5 id 0
            _threshold_ns = 10 | _threshold_ns = "soon" | size 5 id 0
            loglevel = 4  | loglevel = loud | size 5 id 0
            instant       | moment          | size 5 id 00000000-0000-0001-0000-000000000002 _at_tag <moment> at { seconds 3 nanos 4 } took PT
            null          | none            | _size_tag <value> size 5 _id_tag <uuid> id { high 1 low 2 }
            "ringmark"    | "other"         | span 13 duration_ns 14 _failure_length 2 failure 'no' _size_tag <value> size 5
            """)
    void whatIsNotAsSpecifiedIsShownAsPlainCtf(String from, String to, String start) throws Exception {
        write(1, 3, 4).editMetadata(from, to);

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.damage()).isEmpty();
        assertThat(decoded.fields()).singleElement().asString().startsWith(start);
    }

    @ParameterizedTest
    @CsvSource({"9223372036854775807, 0", "0, 1000000000", "0, -1"})
    void anImpossibleInstantIsDamage(long seconds, int nanos) throws Exception {
        write(1, seconds, nanos);

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.events()).isEmpty();
        assertThat(decoded.damage())
                .singleElement()
                .extracting(Damage::message)
                .asString()
                .contains("an instant");
    }

    @Test
    void noEditOfOneLineOrByteCrashesTheReader() throws Exception {
        write(2, 3, 4);
        List<String> lines = Files.readAllLines(root.resolve("metadata"));
        byte[] stream = Files.readAllBytes(root.resolve("ring"));
        Random random = new Random(20261225);
        int events = 0;
        for (int line = 0; line < lines.size(); line++) {
            List<String> edited = new ArrayList<>(lines);
            edited.set(line, random.nextBoolean() ? "" : lines.get(line).replaceFirst("\\b(8|32|64)\\b", "16"));
            Files.write(root.resolve("metadata"), edited);
            events += readAllThatCanBe();
        }
        Files.write(root.resolve("metadata"), lines);
        for (int at = 0; at < stream.length; at++) {
            byte[] edited = stream.clone();
            edited[at] = (byte) random.nextInt();
            Files.write(root.resolve("ring"), edited);
            events += readAllThatCanBe();
        }
        assertThat(events).isBetween(1, 2 * (lines.size() + stream.length) - 1);
    }

    @Test
    void doesNotAllocateForAnEvent() throws Exception {
        int events = 2000;
        write(events, 3, 4);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        ValueVisitor visitor = new IdleVisitor();
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            long before = 0;
            int seen = 0;
            while (cursor.next()) {
                seen += cursor.spanFailed() ? 1 : 0;
                cursor.visitSpanFailure(visitor);
                cursor.visitFields(visitor);
                // The first event loads classes.
                before = seen == 1 ? threads.getCurrentThreadAllocatedBytes() : before;
            }
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertThat(allocated).as("half of the smallest object for each").isLessThan(8L * events);
            assertThat(seen).isEqualTo(events);
        }
    }

    private int readAllThatCanBe() {
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            while (cursor.next()) {
                if (cursor.loss() == null && cursor.definition().spanPart() != null) {
                    assertThat(cursor.spanDurationNs()).isNotNegative();
                    cursor.visitSpanFailure(new IdleVisitor());
                }
            }
            return Decoded.read(root).events().size();
        } catch (TraceException refused) {
            return 0;
        }
    }

    private TestTrace write(int events, long seconds, int nanos) throws IOException {
        byte one = 1;
        TestTrace trace = new TestTrace(root).declaring(new RecordedType(TYPE, true, false, 10));
        TestTrace.Packet packet = trace.packet(1);
        for (int i = 0; i < events; i++) {
            packet.eventWithId(SpanPart.WHOLE.eventId(TYPE), 1, 1, null, out -> {
                putText(out.putLong(11).putLong(12).putLong(13).putLong(14), "no".getBytes(UTF_8));
                out.put(one).put((byte) 5);
                out.put(one).putLong(1).putLong(2);
                out.put(one).putLong(seconds).putInt(nanos);
                out.put(one).putLong(-1).putInt(500_000_000);
                out.put(one).putInt(9).putShort(one).put((byte) -1);
                out.put(one).putInt(8).putShort(one).put(one);
                out.put(one).put((byte) 0);
            });
        }
        trace.append("ring", packet.bytes());
        return trace;
    }
}
