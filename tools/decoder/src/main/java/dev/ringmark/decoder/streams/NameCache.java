package dev.ringmark.decoder.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.format.EventLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes thread names, which every packet repeats, and reuses earlier strings where it can. */
final class NameCache {
    private static final int INDEX_BITS = 12;

    /** The first and last eight bytes are all of most names, and are quicker to compare than an array. */
    private static final class Entry {
        final long head;
        final long tail;
        final byte[] encoded;
        final String decoded;

        Entry(long head, long tail, byte[] encoded) {
            this.head = head;
            this.tail = tail;
            this.encoded = encoded;
            decoded = new String(encoded, UTF_8);
        }
    }

    private final @Nullable Entry[] entries = new Entry[1 << INDEX_BITS];

    /** Reads the name that ends at the next NUL, without moving the input. */
    String peek(BitInput input) {
        int length = input.lengthBeforeNul();
        if (length > EventLayout.MAX_THREAD_NAME_BYTES) {
            throw new StreamException("a thread's name is longer than " + EventLayout.MAX_THREAD_NAME_BYTES + " bytes");
        }
        int start = input.load((length + 1L) * Byte.SIZE);
        return decode(input.window(), start, length);
    }

    /** Reads the name that fills {@code room} bytes, or ends at a NUL among them, without moving the input. */
    String peek(BitInput input, int room) {
        int start = input.load((long) room * Byte.SIZE);
        int end = BitInput.indexOfNul(input.window(), start, start + Math.min(room, EventLayout.MAX_THREAD_NAME_BYTES));
        return decode(input.window(), start, end - start);
    }

    private String decode(byte[] bytes, int start, int length) {
        int end = start + length;
        boolean isShort = length < Long.BYTES;
        long head = BitInput.word(bytes, start) & (isShort ? ~(-1L << (Byte.SIZE * length)) : -1);
        long tail = isShort ? 0 : BitInput.word(bytes, end - Long.BYTES);
        int index = (int) (((31 * head + tail + length) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - INDEX_BITS));
        Entry known = entries[index];
        if (known == null
                || known.head != head
                || known.tail != tail
                || known.encoded.length != length
                || (length > 2 * Long.BYTES && !Arrays.equals(known.encoded, 0, length, bytes, start, end))) {
            known = new Entry(head, tail, Arrays.copyOfRange(bytes, start, end));
            entries[index] = known;
        }
        return known.decoded;
    }
}
