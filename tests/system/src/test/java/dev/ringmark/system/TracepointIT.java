package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.RecordPrograms.Awkward;
import dev.ringmark.system.RecordPrograms.TwoRecordings;
import dev.ringmark.system.RecordPrograms.Values;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Records come back from every reader as they were emitted. */
class TracepointIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void everyComponentTypeComesBackWithItsExtremesAndNulls() throws Exception {
        sandbox.java(Values.class).recorded().run().assertClean();

        Trace trace = sandbox.read();
        List<Object> least = List.of(false, -128L, -32768L, "\0", -2147483648L, Long.MIN_VALUE, 1.4E-45, 4.9E-324);
        List<Object> most =
                List.of(true, 127L, 32767L, "é", 2147483647L, Long.MAX_VALUE, 3.4028235E38, Double.MAX_VALUE);
        assertThat(valuesOf(trace, "primitives"))
                .containsExactly(least, most, List.of(true, 0L, 0L, "\uFFFD", 0L, 0L, "NaN", "-Infinity"));
        assertThat(valuesOf(trace, "boxes")).containsExactly(least, most, Collections.nCopies(8, null));
        assertThat(valuesOf(trace, "jdk"))
                .containsExactly(
                        List.of(
                                "null",
                                "SELL",
                                "ffffffff-ffff-ffff-0000-000000000001",
                                "-1000000000-01-01T00:00:00Z",
                                "PT-1.5S"),
                        List.of(
                                "",
                                "BUY",
                                new UUID(0, 0).toString(),
                                Instant.MAX.toString(),
                                Values.LONGEST.toString()),
                        Collections.nCopies(5, null));
        assertThat(valuesOf(trace, "arrays"))
                .containsExactly(
                        List.of(
                                List.of(true, false),
                                "00ff7f",
                                List.of(-1L),
                                List.of(65L, 65535L),
                                List.of(7L),
                                List.of(Long.MIN_VALUE),
                                List.of(0.1, "NaN"),
                                List.of(-0.0)),
                        List.of(List.of(), "", List.of(), List.of(), List.of(), List.of(), List.of(), List.of()),
                        Collections.nCopies(8, null));
        assertThat(trace.named("outer"))
                .extracting(event -> event.fields().toString())
                .containsExactly(
                        "{middle={inner={box=1, items=[2]}, tail=3}, tail=4}",
                        "{middle={inner={box=null, items=null}, tail=3}, tail=4}",
                        "{middle={inner=null, tail=3}, tail=4}",
                        "{middle=null, tail=4}");
        List<Event> limits = trace.named("limits");
        List<Object> kept = new ArrayList<>(LongStream.range(0, 512).boxed().toList());
        assertThat(limits.get(0).values()).containsExactly("00".repeat(4096), kept, 1L);
        kept.add("…+1");
        assertThat(limits.get(1).values()).containsExactly("00".repeat(4096) + "…+100000", kept, 2L);

        sandbox.checkWithBabeltrace1(lines -> assertThat(lines)
                .hasSameSizeAs(trace.events())
                .anyMatch(line -> line.contains("{ uuid = { high = 0xFFFFFFFFFFFFFFFF, low = 0x1 } }")));
        assertThat(sandbox.reader("print", sandbox.output()).assertSilent().output())
                .contains(" jdk text=\"null\" side=\"SELL\" id=ffffffff-ffff-ffff-0000-000000000001"
                        + " at=-1000000000-01-01T00:00:00Z took=PT-1.5S\n")
                .contains(" arrays z=[true,false] b=0x00ff7f s=[-1] ", "00…+100000 longs=[0,1,", ",511,\"…+1\"] n=2\n")
                .contains(" outer middle={\"inner\":null,\"tail\":3} tail=4\n");
    }

    @Test
    void awkwardRecordsAreStoredWithoutRunningTheirCode() throws Exception {
        Exit exit = sandbox.java(Awkward.class).recorded().run().assertStatus(0);

        assertThat(exit.number("calls")).isZero();
        assertThat(exit.messages())
                .satisfiesExactly(
                        twice -> assertThat(twice).contains("twice"),
                        missing -> assertThat(missing).contains("missing", "null"));
        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEqualTo(Map.of("bad_arguments", 3L));
        assertThat(trace.only("node").fields()).isEqualTo(Map.of("value", 1L));
        assertThat(trace.only("live").fields()).isEqualTo(Map.of("before", 1L, "after", 2L));
        assertThat(trace.only("empty").fields()).isEmpty();
        assertThat(trace.only("lying").values()).containsExactly(1L, "real", "ONLY");
        assertThat(trace.named("twice"))
                .extracting(Event::fields)
                .containsExactly(Map.of("value", 5L), Map.of("before", 6L, "after", 7L));
        assertThat(trace.named("names")).extracting(Event::phase).containsExactly("instant", "begin", "end");
        for (Event event : trace.named("names").subList(0, 2)) {
            assertThat(event.values()).containsExactly("a", 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L, "b", 11L);
            assertThat(event.fields().keySet())
                    .contains("x", "_x_length", "_y_tag", "struct", "grosse", "span_begin", "failure");
        }
        sandbox.checkWithBabeltrace1(lines -> assertThat(lines).hasSameSizeAs(trace.events()));
    }

    @Test
    void twoRecordingsEachGetWhatTheySelect() throws Exception {
        sandbox.java(TwoRecordings.class).run().assertClean();

        assertThat(sandbox.read(sandbox.directory().resolve("all")).events())
                .extracting(event -> event.name() + event.values())
                .containsExactly("flat[1]", "flat[2]", "deep[{box=3, items=[4]}, 5]");
        assertThat(sandbox.read(sandbox.directory().resolve("some")).events())
                .extracting(event -> event.name() + event.values())
                .containsExactly("deep[{box=3, items=[4]}, 5]", "deep[null, 6]");
    }

    @Test
    void generatedRecordsComeBack() throws Exception {
        RandomRecords records = new RandomRecords(20261225, 120);

        runSource(records.source()).assertClean();

        assertThat(sandbox.read().events())
                .<Object>extracting(Event::fields)
                .containsExactlyElementsOf(records.expected());
        sandbox.checkWithBabeltrace1(lines -> assertThat(lines).hasSameSizeAs(records.expected()));
    }

    @Test
    void aRecordMayHave64FieldsAndOneMoreIsRefused() throws Exception {
        Exit exit = runSource("public class Generated { public static void main(String[] args) {" + emitWide(64)
                + emitWide(65) + "}}");

        assertThat(exit.assertStatus(0).onlyMessage()).contains("wide65", "the limit is 64");
        assertThat(sandbox.read().events())
                .singleElement()
                .extracting(Event::values)
                .isEqualTo(LongStream.range(0, 64).boxed().toList());
    }

    private Exit runSource(String source) throws Exception {
        Path file = Files.writeString(sandbox.directory().resolve("Generated.java"), source);
        return sandbox.command(Product.java(), "-cp", Product.serviceClassPath(), file)
                .recordingItself()
                .run();
    }

    private static String emitWide(int fields) {
        String components =
                IntStream.range(0, fields).mapToObj(i -> "long f" + i).collect(Collectors.joining(","));
        String values = IntStream.range(0, fields).mapToObj(String::valueOf).collect(Collectors.joining(","));
        return "record W%1$d(%2$s) {} dev.ringmark.Tracepoint.define(\"wide%1$d\", W%1$d.class).emit(new W%1$d(%3$s));"
                .formatted(fields, components, values);
    }

    private static List<List<Object>> valuesOf(Trace trace, String name) {
        return trace.named(name).stream().map(Event::values).toList();
    }
}
