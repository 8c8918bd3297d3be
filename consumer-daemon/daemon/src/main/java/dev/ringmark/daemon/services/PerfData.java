package dev.ringmark.daemon.services;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Reads the text values in the {@code hsperfdata} file that HotSpot keeps for {@code jps} and {@code jstat}. */
final class PerfData {
    private static final int MAGIC = 0xcafec0c0;
    private static final int BYTE_ORDER = 4;
    private static final int FIRST_ENTRY = 24;
    private static final int ENTRY_COUNT = 28;

    // Within an entry, which starts with its length.
    private static final int NAME_OFFSET = 4;
    private static final int TYPE = 12;
    private static final int DATA_OFFSET = 16;

    private PerfData() {}

    /** A file that is damaged, or still being written, gives the values before that point. */
    static Map<String, String> texts(byte[] file) {
        Map<String, String> texts = new HashMap<>();
        ByteBuffer bytes = ByteBuffer.wrap(file);
        try {
            if (bytes.getInt(0) != MAGIC) {
                return texts;
            }
            bytes.order(file[BYTE_ORDER] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            int entry = bytes.getInt(FIRST_ENTRY);
            for (int left = bytes.getInt(ENTRY_COUNT); left > 0 && bytes.getInt(entry) > 0; left--) {
                int end = entry + bytes.getInt(entry);
                if (file[entry + TYPE] == 'B') {
                    texts.put(
                            text(file, entry + bytes.getInt(entry + NAME_OFFSET), entry, end),
                            text(file, entry + bytes.getInt(entry + DATA_OFFSET), entry, end));
                }
                entry = end;
            }
        } catch (IndexOutOfBoundsException damaged) {
            // Keeps what it has.
        }
        return texts;
    }

    private static String text(byte[] file, int start, int entry, int entryEnd) {
        Objects.checkFromToIndex(entry, start, entryEnd);
        int end = start;
        while (end < entryEnd && file[end] != 0) {
            end++;
        }
        return new String(file, start, end - start, StandardCharsets.UTF_8);
    }
}
