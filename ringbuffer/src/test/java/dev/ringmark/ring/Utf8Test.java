package dev.ringmark.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.TextLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class Utf8Test {
    @Property(seed = "1", tries = 3000)
    void writesTheLongestWholePrefixThatFitsAndMarksACut(
            @ForAll("texts") String text, @ForAll @IntRange(min = 3, max = 300) int limit) {
        ByteBuffer out = ByteBuffer.allocate(Utf8.maxBytes(text, limit));
        int end = Utf8.put(out, 0, text, limit);

        assertThat(new String(out.array(), 0, end, UTF_8)).isEqualTo(expected(text, limit));
    }

    @Test
    void theAsciiCopyTakesEveryLengthAndNoticesAnyOtherCharacterAnywhere() {
        byte[] scratch = new byte[Utf8.ASCII_SCRATCH_BYTES];
        for (int length = 0; length <= 2 * scratch.length + 9; length++) {
            String ascii = "0123456789\0\u007f".repeat(100).substring(0, length);
            ByteBuffer out =
                    ByteBuffer.allocate(3 + length + RingWriter.OVERRUN_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            Arrays.fill(scratch, (byte) -1);
            assertThat(Utf8.putAscii(out, 3, ascii, scratch)).isTrue();
            assertThat(new String(out.array(), 3, length, UTF_8)).isEqualTo(ascii);
            for (int at = 0; at < length; at++) {
                // The last one's low byte is a letter.
                for (char other : new char[] {'\u0080', 'ÿ', 'Ł'}) {
                    String text = ascii.substring(0, at) + other + ascii.substring(at + 1);
                    assertThat(Utf8.putAscii(out, 3, text, scratch)).isFalse();
                }
            }
        }
        assertThat(Utf8.putAscii(ByteBuffer.allocate(0), 0, "a".repeat(TextLayout.MAX_BYTES + 1), scratch))
                .isFalse();
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "a",
                        "plain text",
                        "\0",
                        "\u007f",
                        "\u0080",
                        "\u07ff",
                        "\u0800",
                        "\uffff",
                        "😀",
                        "\ud83d",
                        "\ude00")
                .list()
                .ofMaxSize(80)
                .map(parts -> String.join("", parts));
    }

    private static String expected(String text, int limit) {
        int[] codePoints = text.codePoints()
                .map(c -> c >= 0xD800 && c <= 0xDFFF ? 0xFFFD : c)
                .toArray();
        String stored = new String(codePoints, 0, codePoints.length);
        for (int kept = codePoints.length - 1; stored.getBytes(UTF_8).length > limit; kept--) {
            stored = new String(codePoints, 0, kept) + "…";
        }
        return stored;
    }
}
