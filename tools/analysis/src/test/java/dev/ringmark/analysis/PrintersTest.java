package dev.ringmark.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.format.LossCause;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrintersTest {
    @TempDir
    Path root;

    @Test
    void textShowsMarkersThroughTheirFormatAndLossesInPlace() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .define("shop:order", "id %ld qty #4d%03d symbol %s ok %b at %.9f%%")
                .event(1, "main", 7L, 2, "größe", true, 1e-9)
                .lose(LossCause.RINGS_FULL, 17)
                .event(9, null, -8L, -1, null, false, 2.5)
                .define("tick", " ")
                .event(1, null);

        assertThat(trace.render(TextPrinter::print)).isEqualTo("""
                2023-11-14T22:14:00.000000000Z shop[42] main shop:order id 7 qty 002 symbol größe ok true at 0.000000001%
                2023-11-14T22:14:00.000000001Z shop[42] -- lost 17 events (rings_full) since 2023-11-14T22:14:00.000000000Z
                2023-11-14T22:14:00.000000002Z shop[42] #9 shop:order id -8 qty -01 symbol null ok false at 2.500000000%
                2023-11-14T22:14:00.000000003Z shop[42] main tick
                """);
        assertThat(trace.render((cursor, out) -> TextPrinter.print(cursor, out, 2)))
                .hasLineCount(3);
    }

    @Test
    void textEscapesWhatCouldBreakALineOrDriveATerminal() throws Exception {
        String text = new MarkerTrace(root)
                .define("a" + (char) 0x2028, "v%n%s\033")
                .event(1, "t\r", "\033[2J\0\\" + (char) 0x9B + (char) 0x202E)
                .render(TextPrinter::print);

        assertThat(text)
                .endsWith(" t\\r a\\u2028 v\\n\\x1b[2J\\x00\\\\\\u009b\\u202e\\x1b\n")
                .hasLineCount(1);
    }

    @Test
    void textNamesTheFieldsThatNoFormatCovers() throws Exception {
        String text = new MarkerTrace(root)
                .define("none", "", "a %d b %s")
                .event(1, "t", 1L, "x y")
                .define("broken", "a %y", "a %d")
                .event(1, "t", 2L)
                .define("unfit", "a %s", "a %d")
                .event(1, "t", 3L)
                .define("short", "a %d ms", "a %d b %f")
                .event(1, "t", 4L, 0.5)
                .render(TextPrinter::print);

        assertThat(text.lines().map(line -> line.substring(line.indexOf(" t ") + 3)))
                .containsExactly("none a=1 b=\"x y\"", "broken a=2", "unfit a=3", "short a 4 ms b=0.5");
    }

    @Test
    void jsonKeepsValuesExactAndLeavesLossesOut() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .define("e", "i %d u %u f #4f%f d %f s %s b %b")
                .event(
                        1,
                        "m\"",
                        Long.MIN_VALUE,
                        -1L,
                        0.1f,
                        Double.parseDouble("2e23"),
                        new byte[] {'a', 0, (byte) 0xFF},
                        true)
                .lose(LossCause.TOO_LARGE, 1)
                .event(2, null, 0L, 0L, Float.NaN, Double.NEGATIVE_INFINITY, null, false);

        String json = trace.render((cursor, out) ->
                assertThat(JsonPrinter.print(cursor, out).summaries()).containsExactly("1 event lost (too_large 1)"));

        assertThat(json).isEqualTo("""
                {"time":"2023-11-14T22:14:00.000000000Z","name":"e","pid":42,"thread":"m\\"","tid":1,"service":"shop","level":"info",\
                "fields":{"i":-9223372036854775808,"u":18446744073709551615,"f":0.1,"d":2.0E23,"s":"a\\u0000\uFFFD","b":true}}
                {"time":"2023-11-14T22:14:00.000000002Z","name":"e","pid":42,"thread":"#2","tid":2,"service":"shop","level":"info",\
                "fields":{"i":0,"u":0,"f":"NaN","d":"-Infinity","s":null,"b":false}}
                """);
    }

    @Test
    void anotherTracersNestedValuesPrintWithoutTheKeysThatItLacks() throws Exception {
        Path other = Files.createDirectory(root.resolve("other"));
        Files.writeString(other.resolve("metadata"), """
                /* CTF 1.8 */ typealias integer { size = 8; } := u8; trace { byte_order = le; };
                stream { event.header := struct { u8 timestamp; }; };
                event { name = e; fields := struct { struct { u8 a[2]; enum : u8 { on } k; } s; u8 z; }; };
                """);
        Files.write(other.resolve("stream"), new byte[] {5, 1, 2, 0, 3});
        MarkerTrace trace = new MarkerTrace(root);

        assertThat(trace.render(TextPrinter::print))
                .isEqualTo("1970-01-01T00:00:00.000000005Z - - e s={\"a\":[1,2],\"k\":\"on\"} z=3\n");
        assertThat(trace.render(JsonPrinter::print))
                .endsWith("Z\",\"name\":\"e\",\"fields\":{\"s\":{\"a\":[1,2],\"k\":\"on\"},\"z\":3}}\n");
    }

    @Property(tries = 300, seed = "1")
    void anyTextIsAJsonStringOfItself(@ForAll String text) throws Exception {
        try (JsonParser parser = new JsonFactory().createParser(Escapes.jsonString(text))) {
            assertThat(parser.nextTextValue()).isEqualTo(text);
        }
    }
}
