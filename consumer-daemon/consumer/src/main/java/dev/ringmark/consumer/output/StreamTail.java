package dev.ringmark.consumer.output;

import dev.ringmark.format.PacketHeaders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The last whole packet of a stream's file.
 *
 * @param fileBytes where it ends
 * @param count its running total, if it is a loss packet
 * @param base the part of that total which is from before the chunk
 */
public record StreamTail(long fileBytes, PacketHeaders.Place place, long count, long base) {
    /** Truncates the file after its last whole packet. If it has none, deletes it and returns null. */
    public static @Nullable StreamTail repair(Path file) throws IOException {
        StreamTail tail = null;
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            long size = channel.size();
            ByteBuffer header = ByteBuffer.allocate(PacketHeaders.LOSS_PACKET_BYTES);
            long end = 0;
            while (size - end >= header.capacity()) {
                header.clear();
                while (header.hasRemaining() && channel.read(header, end + header.position()) >= 0) {
                    // Until it is full.
                }
                long packetBytes = PacketHeaders.packetBytes(header.clear());
                if (packetBytes == 0 || packetBytes > size - end) {
                    break;
                }
                end += packetBytes;
                tail = new StreamTail(
                        end,
                        PacketHeaders.placeOf(header),
                        PacketHeaders.countOf(header),
                        PacketHeaders.baseOf(header));
            }
            channel.truncate(end);
        }
        if (tail == null) {
            Files.delete(file);
        }
        return tail;
    }

    /** Repairs every stream of a chunk, and returns the tails by the streams' names. */
    public static Map<String, StreamTail> repairAll(CtfDirectory chunk) throws IOException {
        Map<String, StreamTail> tails = new HashMap<>();
        for (Path stream : chunk.streams()) {
            StreamTail tail = repair(stream);
            if (tail != null) {
                tails.put(stream.getFileName().toString(), tail);
            }
        }
        return tails;
    }
}
