package dev.ringmark.consumer.output;

import dev.ringmark.format.FrameTrailer;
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
 * @param contentBytes the same once the file is decompressed
 * @param count its running total, if it is a loss packet
 * @param base the part of that total which is from before the chunk
 */
public record StreamTail(
        Path file, long fileBytes, long contentBytes, long lastSequence, long lastTimeNs, long count, long base) {
    /** Truncates the file after its last whole packet or frame. If it has none, deletes it and returns null. */
    public static @Nullable StreamTail repair(Path file) throws IOException {
        StreamTail tail;
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            tail = file.toString().endsWith(FrameTrailer.FILE_SUFFIX)
                    ? lastFrame(file, channel)
                    : lastPacket(file, channel);
            channel.truncate(tail == null ? 0 : tail.fileBytes);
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
            String name = CtfDirectory.streamOf(stream);
            // Readers ignore what 'zstd -d' has put beside a compressed file.
            if (tail != null && !(stream.endsWith(name) && tails.containsKey(name))) {
                tails.put(name, tail);
            }
        }
        return tails;
    }

    private static @Nullable StreamTail lastFrame(Path file, FileChannel channel) throws IOException {
        FrameTrailer last = FrameTrailer.last(channel, channel.size());
        return last == null
                ? null
                : new StreamTail(file, last.end(), last.contentEnd(), last.lastSequence(), last.lastTimeNs(), 0, 0);
    }

    private static @Nullable StreamTail lastPacket(Path file, FileChannel channel) throws IOException {
        StreamTail tail = null;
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
            PacketHeaders.Place place = PacketHeaders.placeOf(header);
            tail = new StreamTail(
                    file,
                    end,
                    end,
                    place.sequence(),
                    place.lastTimeNs(),
                    PacketHeaders.countOf(header),
                    PacketHeaders.baseOf(header));
        }
        return tail;
    }
}
