package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Metadata that only Babeltrace's lenient grammar makes readable. */
class LenientGrammarTest {
    @TempDir
    Path root;

    /** The columns are an event's fields, what follows the event, and the values of a stream of the bytes 1 to 6. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            struct s { u8 a; } struct s x; struct s y;             |                                  | x { a 1 } y { a 2 }
            struct s { u8 a; } align(8) struct s x[2];             |                                  | x [ { a 1 } { a 2 } ]
            struct s { u8 a; } u16 x;                              |                                  | x { a 1 }
            struct s { u8 a; } struct t { u16 b; } struct t x;     |                                  | x { a 1 }
            struct s { u8 a; } enum : u16 { A } x;                 |                                  | x { a 1 }
            struct s { u8 a; } typedef struct s t; t x;            |                                  | x { a 1 }
            enum e : u8 { A = 1 ... 6 } enum e x; enum e y;        |                                  | x <A> y <A>
            tag t; variant v <t> { u8 A; } variant v <t> x;        |                                  | t <A> x 2
            tag t; variant <t> { struct s { u8 a; } struct s A; } x; |                                | t <A> x { a 2 }
            integer { size = 8; } const x;                         |                                  | x 1
            u16 typedef t; t x;                                    |                                  | x 513
            u8 *x, y;                                              |                                  | x 513 y 3
            u8 x, *y;                                              |                                  | x 1 y 770
            typedef u8 *p, q; p x; q y;                            |                                  | x 513 y 3
            typealias u16 := struct page *; struct page *x;        |                                  | x 513
            typealias u16 := u8 * const *; u8 * const *x;          |                                  | x 513
            integer { "size" = (8); signed = 2; } x[(2)];          |                                  | x [ 1 2 ]
            integer { size = 8; signed = 'true'; n = 1; n = 2; } x; |                                 | x 1
            integer { size = 8; map = nothing; } x;                |                                  | x 1
            enum : integer { size = 8; signed = 1; } { A = -(-1), B = 2 ... (6) } x, y; |             | x <A> y <B>
            struct { u8 a; } align(0) x;                           |                                  | x { a 1 }
            struct { u8 a; struct late b; } x;                     | struct late { u16 c; };          | x { a 1 b { c 770 } }
            struct s x;                                            | struct s { u8 a; } struct t { }; | x { a 1 }
            u8 x;                                                  | u8; string; u8 typedef t;        | x 1
            u8 x;                                                  | env { variant = 'a'; enum = 1; enum = 2; }; | x 1
            u8 x;                                                  | stream { id = 5; note := u8; };  | x 1
            u8 x;                                                  | clock { name = c; freq = 1; }; clock { name = c; freq = 1; }; | x 1
            """)
    void isReadAsBabeltraceReadsIt(String fields, String after, String expected) throws Exception {
        write(fields, after);

        assertThat(Decoded.read(root).fields()).first().isEqualTo(expected);
        assertThat(withoutBraces(firstEventOfBabeltrace())).isEqualTo(withoutBraces(expected));
    }

    @Test
    void aLengthMayBeQuoted() throws Exception {
        write("u8 n; u8 x[\"n\"]; u8 rest[4];", null);

        assertThat(Decoded.read(root).fields()).containsExactly("n 1 x [ 2 ] rest [ 3 4 5 6 ]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            struct { u8 a; } x u8 y;           |                         | line 4: expected ";" but found "u8"
            struct s { u8 a; }                 |                         | line 4: expected a name but found "}"
            struct never x;                    | struct other { u8 a; }; | line 4: the type struct never is not declared
            u16 *x;                            |                         | the type u16 * is not declared
            struct { u8 a; } *x;               |                         | a pointer's type must be named by a typealias
            integer { size = 8; size = 9; } x; |                         | the integer block sets size twice
            u8 x[(2];                          |                         | expected ")" but found "]"
            u8 x[-n];                          |                         | expected a number but found "n"
            u8 x;                              | stream { event.header := u8; }; | has a event.header that is not a struct
            u8 x;                              | clock { name = c; freq = 1; }; clock { name = c; freq = 2; }; | repeats the name c
            """)
    void whatHasNoClearMeaningIsStillRefused(String fields, String after, String message) throws Exception {
        write(fields, after);

        assertThatThrownBy(() -> Decoded.read(root))
                .isInstanceOf(TraceException.class)
                .hasMessageContaining(message);
    }

    private void write(String fields, String after) throws Exception {
        Files.writeString(root.resolve("metadata"), """
                /* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
                typealias integer { size = 8; } := u8; typealias integer { size = 16; } := u16;
                typealias u16 := u8 *; typedef enum : u8 { A = 1 ... 6 } tag;
                event { name = e; fields := struct { %s }; };
                %s
                """.formatted(fields, after == null ? "" : after));
        Files.write(root.resolve("stream"), HexFormat.of().parseHex("010203040506"));
    }

    /** Spelled as {@link Decoded} does. Skips the test if babeltrace2 is not installed, except in CI. */
    private String firstEventOfBabeltrace() throws Exception {
        assumeTrue("true".equals(System.getenv("CI"))
                || Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(directory -> Files.isExecutable(Path.of(directory, "babeltrace2"))));
        Process babeltrace = new ProcessBuilder("babeltrace2", root.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String output = new String(babeltrace.getInputStream().readAllBytes(), UTF_8);
        assertThat(babeltrace.waitFor()).isZero();
        String line = output.lines()
                .findFirst()
                .orElseThrow()
                .replaceAll("\\( \"(\\w+)\" : container = \\d+ \\)", "<$1>")
                .replaceAll("^e: |\\[\\d+] |= |,", "");
        return Pattern.compile("0x\\p{XDigit}+")
                .matcher(line)
                .replaceAll(hex -> Long.decode(hex.group()).toString());
    }

    /** Babeltrace also puts them around an event's fields and a variant's option. */
    private static String withoutBraces(String values) {
        return values.replaceAll("\\{ | }", "");
    }
}
