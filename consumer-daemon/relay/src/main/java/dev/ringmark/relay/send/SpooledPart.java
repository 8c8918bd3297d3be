package dev.ringmark.relay.send;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.relay.protocol.FramePayload;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.Packets;
import dev.ringmark.relay.protocol.PartKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** How much of one part or snapshot has been sent. */
final class SpooledPart {
    final CtfDirectory ctf;
    final PartKind kind;
    final boolean lacksStateDump;

    private final Map<Path, Long> sentBytes = new HashMap<>();

    SpooledPart(CtfDirectory ctf) throws IOException {
        this.ctf = ctf;
        kind = !ctf.isChunk() ? PartKind.SNAPSHOT : ctf.carriedBytes() > 0 ? PartKind.SAME_CHUNK : PartKind.NEW_CHUNK;
        lacksStateDump = Files.exists(ctf.path().resolve(CtfDirectory.LACKS_DUMP));
    }

    /** The streams that have grown, with their sizes now. */
    Map<Path, Long> news() throws IOException {
        Map<Path, Long> sizes = new TreeMap<>();
        for (Path stream : ctf.streams()) {
            long size = stream.toFile().length();
            if (size > sentBytes.getOrDefault(stream, 0L)) {
                sizes.put(stream, size);
            }
        }
        return sizes;
    }

    /** Sends the whole packets that end within that size, and says whether nothing is left over. */
    boolean send(Path stream, long size, RelayConnection connection) throws IOException {
        long position = sentBytes.getOrDefault(stream, 0L);
        try (FileChannel file = FileChannel.open(stream, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
            while (position < size) {
                FramePayload payload =
                        connection.next().putText(stream.getFileName().toString());
                ByteBuffer room = payload.room();
                room.limit((int) Math.min(room.capacity(), size - position));
                while (room.hasRemaining() && file.read(room, position + room.position()) >= 0) {
                    // Until it is full.
                }
                int whole = wholePacketBytes(room.flip());
                if (whole == 0) {
                    break;
                }
                payload.filled(whole);
                connection.send(FrameType.PACKETS, whole);
                position += whole;
            }
        }
        sentBytes.put(stream, position);
        return position == size;
    }

    private static int wholePacketBytes(ByteBuffer packets) {
        int end = 0;
        for (int bytes = Packets.sizeAt(packets, end); bytes > 0; bytes = Packets.sizeAt(packets, end)) {
            end += bytes;
        }
        return end;
    }
}
