package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * Counts losses by the rules of Trace Compass's reader, which Maven Central lacks. It reads each file alone, takes
 * the first packet's count for a loss, and stops at a later packet that has no event.
 */
public final class LossFiles {
    private static final String PREFIX = "lost-";
    private static final int CONTENT_BITS_OFFSET = 48;
    private static final int PACKET_BITS_OFFSET = 56;
    private static final int COUNT_OFFSET = 72;
    private static final int EVENTS_OFFSET = 84;

    private LossFiles() {}

    /** By cause. */
    public static Map<String, Long> asTraceCompassCounts(Path traces) throws IOException {
        Map<String, Long> losses = new TreeMap<>();
        for (Path file : FileTrees.files(traces)) {
            String name = file.getFileName().toString();
            if (name.startsWith(PREFIX)) {
                losses.merge(name.substring(PREFIX.length()), countIn(file), Long::sum);
            }
        }
        losses.values().removeIf(count -> count == 0);
        return losses;
    }

    private static long countIn(Path file) throws IOException {
        ByteBuffer packets = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        long count = 0;
        for (int at = 0; at < packets.limit(); at += (int) (packets.getLong(at + PACKET_BITS_OFFSET) / Byte.SIZE)) {
            assertThat(at == 0 || packets.getLong(at + CONTENT_BITS_OFFSET) / Byte.SIZE > EVENTS_OFFSET)
                    .as("the packet at %d of %s is the first, or has an event", at, file)
                    .isTrue();
            count = packets.getLong(at + COUNT_OFFSET);
        }
        return count;
    }
}
