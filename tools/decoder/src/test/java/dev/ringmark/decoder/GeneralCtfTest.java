package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Constructs of CTF that Ringmark does not write. */
class GeneralCtfTest {
    @TempDir
    Path root;

    @Test
    void readsNamedTypesVariantsAndNestedArrays() throws Exception {
        write(root, "be", """
                typealias integer { size = 0x10; signed = 1; } := short int; // several words
                typedef u8 pair[2], single;
                struct point { short int x, y; };
                enum kind : u8 { none, "some" = 5 ... 7, other };
                variant maybe { struct {} none; string _some; };
                """, """
                struct point p; enum kind k; variant maybe <k> v; single n; pair rows[event.fields.n];
                struct { u8 inner[n]; } s; integer { size = 8; encoding = ASCII; } name[4]; enum kind unlabelled;
                """, "00 fffe0003 06 686900 02 01020304 0506 6f6b0078 09");

        assertThat(Decoded.read(root).fields())
                .containsExactly(
                        "p { x -2 y 3 } k <some> v 'hi' n 2 rows [ [ 1 2 ] [ 3 4 ] ] s { inner [ 5 6 ] } name 'ok' unlabelled 9");
    }

    @Test
    void alignsFieldsAndScalesTheClock() throws Exception {
        write(
                root,
                "le",
                "",
                "u8 a; integer { size = 16; align = 32; } b;",
                "fe000000 07000000 0201 01 00 08000000 0300");

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.fields()).containsExactly("a 7 b 258", "a 8 b 3");
        assertThat(decoded.times()).containsExactly(10_259_000_000L, 10_262_000_000L);
    }

    @Property(tries = 200, seed = "1")
    void readsBitFieldsInBothByteOrders(
            @ForAll @IntRange(min = 1, max = 7) int before,
            @ForAll @IntRange(min = 1, max = 64) int bits,
            @ForAll long pattern,
            @ForAll boolean bigEndian)
            throws Exception {
        int after = 80 - before - bits;
        long value = pattern >> (Long.SIZE - bits);
        BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
        int shift = bigEndian ? after : before;
        // Every bit around the field is set, so that one which leaks into it shows.
        BigInteger all =
                BigInteger.valueOf(value).not().and(ones).shiftLeft(shift).not();
        byte[] stored = new byte[10];
        for (int i = 0; i < stored.length; i++) {
            stored[bigEndian ? stored.length - 1 - i : i] =
                    all.shiftRight(8 * i).byteValue();
        }
        Path directory = Files.createTempDirectory("ringmark");
        try {
            write(
                    directory,
                    bigEndian ? "be" : "le",
                    "typealias integer { size = 1; } := bit;",
                    "bit a[" + before + "]; integer { size = " + bits + "; align = 1; signed = true; } v; bit z["
                            + after + "];",
                    "00" + HexFormat.of().formatHex(stored));

            assertThat(Decoded.read(directory).fields())
                    .singleElement()
                    .asString()
                    .contains("] v " + value + " z [");
        } finally {
            Files.delete(directory.resolve("metadata"));
            Files.delete(directory.resolve("stream"));
            Files.delete(directory);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer { size = 128; } a;                      | line 7: size must be 1 to 64 bits
            integer { size = 8; align = 3; } a;             | align must be a power of two
            floating_point { exp_dig = 5; mant_dig = 11; } a; | neither binary32 nor binary64
            missing a;                                      | the type missing is not declared
            u8 a; u8 a;                                     | the field a is declared twice
            u8 a[n]; u8 n;                                  | n is used as a length or a tag, but is not an earlier field
            u8 t; variant <t> { u8 x; } v;                  | no label of t names an option
            u8 a                                            | expected ";" but found "}"
            /* u8 a;                                        | a comment is not closed
            """)
    void refusesWhatItCannotRead(String fields, String message) throws Exception {
        write(root, "le", "", fields, "");

        assertThatThrownBy(() -> Decoded.read(root))
                .isInstanceOf(TraceException.class)
                .hasMessageStartingWith(root.resolve("metadata") + ": ")
                .hasMessageContaining(message);
    }

    @Test
    void refusesTypesThatNestOrMultiplyWithoutBound() throws Exception {
        write(root, "le", "", "struct { ".repeat(100_000), "");
        assertThatThrownBy(() -> Decoded.read(root)).hasMessageContaining("nested deeper than the limit");

        StringBuilder doubling = new StringBuilder("typedef u8 t0;");
        for (int i = 0; i < 50; i++) {
            doubling.append("typedef struct { t%d a, b; } t%d;".formatted(i, i + 1));
        }
        write(root, "le", doubling.toString(), "t50 a;", "");
        assertThatThrownBy(() -> Decoded.read(root)).hasMessageContaining("more fields than the limit");
    }

    @Test
    void findsLengthsInTheEnvironmentAndInStructuresThatAreStillOpen() throws Exception {
        write(root, "le", "env { two = 2; }; typealias u8 := void *;", """
                void *a[env.two];
                struct { u8 _n; struct { u8 b[event.fields.outer.n]; } inner; } outer;
                struct {} nothing[2];
                """, "00 0102 01 09");

        assertThat(Decoded.read(root).fields())
                .containsExactly("a [ 1 2 ] outer { n 1 inner { b [ 9 ] } } nothing [ { } { } ]");
    }

    @Test
    void takesQualifiedAliasesAndKeepsNamesApart() throws Exception {
        write(
                root,
                "le",
                "typealias integer { size = 16; } := const u8;",
                "const u8 a; u8 _a, __a, _b, __b;",
                "00 0101 02 03 04 05");
        Files.writeString(
                root.resolve("metadata"),
                Files.readString(root.resolve("metadata")).replace("/* CTF", "/*CTF"));

        assertThat(Decoded.read(root).fields()).containsExactly("a 257 _a 2 __a 3 b 4 _b 5");
    }

    @Test
    void givesTheFirstOfOverlappingLabels() throws Exception {
        write(
                root,
                "le",
                "enum e : u8 { narrow = 3 ... 4, wide = 1 ... 200, top = 255 };",
                "enum e v[7];",
                "00 00 01 03 04 05 c9 ff");

        assertThat(Decoded.read(root).fields()).containsExactly("v [ 0 <wide> <narrow> <narrow> <wide> 201 <top> ]");
    }

    @Test
    void aFieldThatIsMappedToTheClockMovesItOnce() throws Exception {
        write(root, "le", "", "integer { size = 16; map = clock.c.value; } jump;", "01 0003 02 0203");

        assertThat(Decoded.read(root).times()).containsExactly(10_006_000_000L, 10_775_000_000L);
    }

    @Test
    void refusesArraysThatMultiplyNothing() throws Exception {
        write(root, "le", "", "struct {} a[1000][1000][1000][1000];", "00");

        assertThat(Decoded.read(root).damage())
                .singleElement()
                .asString()
                .contains("take no space than the limit of 1024");
    }

    /** Writes one stream with no packet header, whose events start with one byte of milliseconds. */
    private static void write(Path directory, String byteOrder, String types, String fields, String hex)
            throws Exception {
        Files.writeString(directory.resolve("metadata"), """
                /* CTF 1.8 */
                typealias integer { size = 8; } := u8;
                trace { major = 1; minor = 8; byte_order = %s; };
                clock { name = c; freq = 1000; offset_s = 10; offset = 5; };
                stream { event.header := struct { integer { size = 8; map = clock.c.value; } timestamp; }; };
                %s
                event { name = e; fields := struct { %s }; };
                """.formatted(byteOrder, types, fields));
        Files.write(directory.resolve("stream"), HexFormat.of().parseHex(hex.replace(" ", "")));
    }
}
