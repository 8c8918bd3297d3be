package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Text that many lines repeat. Most is short, and a {@link LineBuffer} then appends it with two stores. */
public final class Literal {
    static final int WORD_BYTES = 2 * Long.BYTES;

    public static final Literal EMPTY = new Literal("");

    final byte[] bytes;
    final long firstWord;
    final long secondWord;

    private Literal(String text) {
        bytes = text.getBytes(UTF_8);
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, WORD_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        firstWord = words.getLong();
        secondWord = words.getLong();
    }

    public static Literal of(String text) {
        return text.isEmpty() ? EMPTY : new Literal(text);
    }

    public boolean isEmpty() {
        return bytes.length == 0;
    }
}
