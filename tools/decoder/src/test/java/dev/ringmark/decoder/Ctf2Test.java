package dev.ringmark.decoder;

import static dev.ringmark.decoder.Ctf2Text.PREAMBLE;
import static dev.ringmark.decoder.Ctf2Text.STREAM;
import static dev.ringmark.decoder.Ctf2Text.blob;
import static dev.ringmark.decoder.Ctf2Text.event;
import static dev.ringmark.decoder.Ctf2Text.fragments;
import static dev.ringmark.decoder.Ctf2Text.struct;
import static dev.ringmark.decoder.Ctf2Text.unsigned;
import static dev.ringmark.decoder.Ctf2Text.variant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the random traces of Ctf2IT lack: mistakes, limits, and what Babeltrace does not read. */
class Ctf2Test {
    private static final String U8 = unsigned(8);

    @TempDir
    Path root;

    static Stream<Arguments> wrongFields() {
        String real = "{'type':'fixed-length-floating-point-number','byte-order':'big-endian','length':128}";
        return Stream.of(
                arguments("'word'", "fragment 3, from line 3: in the field v, the alias \"word\" is not declared"),
                arguments(
                        "{'type':'fixed-length-unsigned-enumeration'}",
                        "\"fixed-length-unsigned-enumeration\" is from a draft"),
                arguments("{'type':'structure','user-attributes':{}}", "\"user-attributes\" is from a draft"),
                arguments(
                        "{'type':'dynamic-length-blob','length-field-location':['event-record-payload','n']}",
                        "is from a draft"),
                arguments(
                        "{'type':'structure','packed':true}",
                        "the property \"packed\" is not one that CTF 2 allows here"),
                arguments("{'type':'structure','extensions':{'acme':{'zip':1}}}", "the extension \"zip\" of \"acme\""),
                arguments("{'type':'structure','type':'structure'}", "repeats the property \"type\""),
                arguments("{'type':'structure','minimum-alignment':3}", "must be a power of two"),
                arguments("{'type':'null-terminated-string','encoding':'latin-1'}", "the encoding \"latin-1\""),
                arguments("{'type' 'structure'}", "it is not valid JSON"),
                arguments(unsigned(65), "65 bits; only 1 to 64"),
                arguments(real, "128 bits; only 16, 32 and 64"),
                arguments(unsigned(8, "packet-total-length"), "packet-total-length is not allowed in the event fields"),
                arguments(struct("a", U8, "a", U8), "two members named \"a\""),
                arguments(struct("a".repeat(1025), U8), "longer than the limit of 1024"),
                arguments(blob("'path':['later']"), "later is used as a length or a selector, but is not an earlier"),
                arguments(
                        blob("'path':[null,'n']"),
                        "../n is used as a length or a selector, but leads out of its scope"),
                arguments(blob("'path':['n',null]"), "must be an array that ends with a name"),
                arguments(
                        struct("s", "{'type':'variable-length-signed-integer'}", "b", blob("'path':['s']")),
                        "not an unsigned integer"),
                arguments(
                        "{'type':'optional','selector-field-location':{'path':['n']},'field-class':" + U8 + "}",
                        "is not a boolean"),
                arguments(variant("'n'", U8, U8).replace("[1,1]", "[0,1]"), "two options of a variant overlap"),
                arguments(
                        "{'type':'static-length-array','length':1,'element-field-class':".repeat(65)
                                + U8
                                + "}".repeat(65),
                        "deeper than the limit of 64"),
                arguments("[".repeat(2000), "past the limit"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("wrongFields")
    void namesWhatIsWrongWithAField(String field, String message) {
        assertThatThrownBy(() -> read("", PREAMBLE, STREAM, event(0, struct("n", U8, "v", field, "later", U8))))
                .isInstanceOf(TraceException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'preamble','version':2,'extensions':{'acme':{'zip':null}}} |  | the extension "zip" of "acme"
            {'type':'preamble','version':3} | | CTF version 3
            {'type':'trace-class'} | | must be a preamble
            {'type':'preamble','version':2}{} | | more text follows
            {'type':'preamble','version':2,'uuid':[1]} | | an array of 16 bytes
            | {'type':'trace-class','uuid':[]} | "uuid" is from a draft
            | {'type':'clock-class','name':'c','frequency':1} | is from a draft
            | {'type':'clock-class','id':'c','frequency':0} | "frequency" must be positive
            | {'type':'data-stream-class','default-clock-class-id':'c'} | the clock c is not declared
            | {'type':'event-record-class'} | stream 0, which is not declared
            | {'type':'trace-class','environment':{'tracer_name':'ringmark','ringmark_format':9}} | use a newer Ringmark
            """)
    void namesWhatIsWrongWithAFragment(String first, String second, String message) {
        assertThatThrownBy(() -> read("", first == null ? PREAMBLE : first, second == null ? STREAM : second))
                .hasMessageContaining(message);
    }

    @Test
    void refusesAliasesThatDoubleAtEachLevel() {
        List<String> all = new ArrayList<>(List.of(PREAMBLE, STREAM));
        for (int i = 0; i < 40; i++) {
            String inner = i == 0 ? U8 : "'t" + (i - 1) + "'";
            all.add("{'type':'field-class-alias','name':'t" + i + "','field-class':" + struct("a", inner, "b", inner)
                    + "}");
        }
        all.add(event(0, "'t39'"));

        assertThatThrownBy(() -> read("", all.toArray(String[]::new)))
                .hasMessageContaining("more fields than the limit of 4096");
    }

    @Test
    void usesTheWholeFragmentsOfAFileThatIsCutOffAnywhere() throws Exception {
        String first = event(0, struct("v", U8));
        String last = "{'type':'event-record-class','id':10,'name':'é','attributes':{'x':[true,null,-1.5e3,{}]}}";
        byte[] whole = fragments(PREAMBLE, STREAM, first, last);
        Files.write(root.resolve("stream"), new byte[] {7});
        for (int length = fragments(PREAMBLE, STREAM, first, "{").length; length < whole.length; length++) {
            Files.write(root.resolve("metadata"), Arrays.copyOf(whole, length));

            Decoded decoded = Decoded.read(root);

            assertThat(decoded.fields()).containsExactly("v 7");
            assertThat(decoded.damage())
                    .singleElement()
                    .extracting(Damage::message)
                    .asString()
                    .contains("cut off at offset " + length);
        }
    }

    @ParameterizedTest
    @CsvSource({"37, 1, false", "37, 2, false", "37, 2, true", "44, 2, false", "44, 2, true"})
    void joinsPackets(int headerBytes, byte major, boolean bigEndian) throws Exception {
        byte[] text = fragments(PREAMBLE, STREAM, event(0, struct("größe", U8)));
        ByteBuffer file = ByteBuffer.allocate((text.length + 2) / 3 * 48)
                .order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at < text.length; at += 3) {
            int length = Math.min(3, text.length - at);
            file.position(at / 3 * 48).putInt(0x75D11D57).put(new byte[20]);
            file.putInt((headerBytes + length) * 8).putInt(48 * 8).put(new byte[] {0, 0, 0, major, 0});
            if (headerBytes == 44) {
                file.put(new byte[3]).putInt(44 * 8);
            }
            file.put(text, at, length);
        }
        Files.write(root.resolve("metadata"), file.array());
        Files.write(root.resolve("stream"), new byte[] {7});

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.fields()).containsExactly("größe 7");
        assertThat(decoded.damage()).isEmpty();
    }

    @Test
    void readsBinary16() throws Exception {
        String half = "{'type':'fixed-length-floating-point-number','byte-order':'big-endian','length':16}";

        assertThat(read("3c00 c100 7bff 0001 fc00 7e00 8000", PREAMBLE, STREAM, event(0, struct("v", half)))
                        .fields())
                .containsExactly(
                        "v 1.0f", "v -2.5f", "v 65504.0f", "v " + 0x1p-24f + "f", "v -Infinityf", "v NaNf", "v -0.0f");
    }

    @ParameterizedTest
    @CsvSource({
        "unsigned, ffffffffffffffffff01, v 18446744073709551615",
        "unsigned, 818080808080808080808000, v 1",
        "unsigned, ffffffffffffffffff02, limit of 64 bits",
        "unsigned, 8080, past the end",
        "signed, 8080808080808080807f, v -9223372036854775808",
        "signed, ffffffffffffffffffff7f, v -1",
        "signed, 80808080808080808001, limit of 64 bits",
    })
    void readsVariableLengthIntegersUpTo64Bits(String sign, String bytes, String expected) throws Exception {
        Decoded decoded =
                read(bytes, PREAMBLE, STREAM, event(0, struct("v", "{'type':'variable-length-" + sign + "-integer'}")));

        assertThat(decoded.fields() + " " + decoded.damage()).contains(expected);
        assertThat(decoded.fields().size() + decoded.damage().size()).isOne();
    }

    @Test
    void aLengthInAnOptionThatWasNotChosenIsDamage() throws Exception {
        String payload = struct("s", U8, "n", variant("'s'", struct(), U8), "b", blob("'path':['n']"));

        Decoded decoded = read("0101aa 00bb", PREAMBLE, STREAM, event(0, payload));

        assertThat(decoded.fields()).containsExactly("s 1 n 1 b 0xaa+0");
        assertThat(decoded.damage())
                .singleElement()
                .extracting(Damage::message)
                .asString()
                .contains("n is needed, but is in an option that was not chosen");
    }

    @Test
    void findsRolesInsideVariantsAndLengthsInEarlierScopes() throws Exception {
        String sizes = variant(
                "'wide'",
                unsigned(8, "packet-total-length"),
                struct("size", unsigned(16, "packet-total-length")),
                struct());
        String stream = "{'type':'data-stream-class','packet-context-field-class':"
                + struct("wide", U8, "x", sizes, "packet_size", U8) + "}";
        String payload = struct("b", blob("'origin':'packet-context','path':['packet_size']"));

        Decoded decoded = read("002801aabb 01300002ccdd 0201eeff", PREAMBLE, stream, event(0, payload));

        assertThat(decoded.fields()).containsExactly("b 0xaa+0", "b 0xbb+0", "b 0xccdd+0", "b 0xee+0", "b 0xff+0");
        assertThat(decoded.damage()).isEmpty();
        Path cut = Files.createDirectory(root.resolve(".cut"));
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            AtomicInteger seen = new AtomicInteger();
            cursor.select(new Selection().ofThreads((id, name) -> seen.getAndIncrement() % 2 == 0));
            TraceCut.write(cursor, cut);
        }
        assertThat(Decoded.read(cut).fields()).containsExactly("b 0xaa+0", "b 0xccdd+0", "b 0xff+0");
    }

    @Test
    void aClockOfAnyOriginStartsAgainInEachPacket() throws Exception {
        String clock =
                "{'type':'clock-class','id':'c','frequency':10,'origin':{'name':'boot','uid':'1'},'offset-from-origin':{'seconds':-1,'cycles':5}}";
        String stream = "{'type':'data-stream-class','default-clock-class-id':'c','packet-context-field-class':"
                + struct("n", unsigned(8, "packet-total-length", "packet-content-length"))
                + ",'event-record-header-field-class':" + struct("t", unsigned(8, "default-clock-timestamp")) + "}";

        Decoded decoded = read("18ff01 1002", PREAMBLE, clock, stream, event(0, struct()));

        assertThat(decoded.times()).containsExactly(25_000_000_000L, 25_200_000_000L, -300_000_000L);
    }

    private Decoded read(String hex, String... metadata) throws Exception {
        Files.write(root.resolve("metadata"), fragments(metadata));
        Files.write(root.resolve("stream"), HexFormat.of().parseHex(hex.replace(" ", "")));
        return Decoded.read(root);
    }
}
