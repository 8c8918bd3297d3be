package dev.ringmark.decoder.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.format.EventLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes thread names, which every packet repeats, and reuses earlier strings where it can. */
final class NameCache {
    private static final int ENTRIES = 4096;

    private final byte[] @Nullable [] encoded = new byte[ENTRIES][];
    private final String[] decoded = new String[ENTRIES];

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
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + bytes[i];
        }
        int index = hash & (ENTRIES - 1);
        byte[] known = encoded[index];
        if (known == null || !Arrays.equals(known, 0, known.length, bytes, start, end)) {
            encoded[index] = Arrays.copyOfRange(bytes, start, end);
            decoded[index] = new String(bytes, start, length, UTF_8);
        }
        return decoded[index];
    }
}
