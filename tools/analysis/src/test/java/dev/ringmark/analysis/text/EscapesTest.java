package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Escaping bytes must give what decoding them and escaping the string does. */
class EscapesTest {
    /** The bounds of each kind of byte, and the parts of the characters that are escaped. */
    private static final byte[] EDGES =
            HexFormat.of().parseHex("000a1b20225c617f80818f909fa0a6a8aebfc0c1c2dfe0e2edeff0f4f5f8ff");

    private final LineBuffer line = new LineBuffer(OutputStream.nullOutputStream());

    @Test
    void agreesOnEveryCharacterOfThreeBytesOrFewer() {
        for (int code = 0; code <= Character.MAX_VALUE; code++) {
            byte[] text = ("\"" + (char) code + "\\🙂").getBytes(UTF_8);
            assertAgrees(text, 0, text.length);
        }
    }

    @Test
    void agreesOnMalformedAndCutSequences() {
        Random random = new Random(1);
        byte[] text = new byte[8];
        for (int round = 0; round < 200_000; round++) {
            for (int i = 0; i < text.length; i++) {
                text[i] = EDGES[random.nextInt(EDGES.length)];
            }
            assertAgrees(text, 1, random.nextInt(text.length - 1));
        }
    }

    @Test
    void agreesOnEveryByteAtEveryPlaceInLongerText() {
        for (int value = 0; value < 256; value++) {
            for (int place = 0; place < 20; place++) {
                byte[] text = "abcdefghijklmnopqrst".getBytes(UTF_8);
                text[place] = (byte) value;
                assertAgrees(text, 0, text.length);
                assertAgrees(text, 1, 10);
            }
        }
    }

    private void assertAgrees(byte[] text, int offset, int length) {
        String decoded = new String(text, offset, length, UTF_8);
        line.clear();
        Escapes.appendForTerminal(line, text, offset, length);
        Escapes.appendJsonString(line, text, offset, length);
        assertArrayEquals(
                (Escapes.forTerminal(decoded) + Escapes.jsonString(decoded)).getBytes(UTF_8),
                Arrays.copyOf(line.array(), line.size()),
                () -> HexFormat.of().formatHex(text, offset, offset + length));
    }
}
