package dev.ringmark.consumer;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.ring.RingFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Copies one cause's count of lost events from shared memory to its stream, whenever it has grown. */
final class LossStream {
    private final LossCause cause;
    private final RingFile rings;
    private final StreamFile file;
    private final PacketHeaders headers;
    private final long latestValidNs;
    private long packets;
    private long written;
    private long lastTimeNs;

    /** Up to this time nothing more was lost, which narrows down when the next loss happened. */
    private long quietUntilNs;

    LossStream(LossCause cause, RingFile rings, StreamFile file, PacketHeaders headers, long latestValidNs) {
        this.cause = cause;
        this.rings = rings;
        this.file = file;
        this.headers = headers;
        this.latestValidNs = latestValidNs;
        quietUntilNs = valid(rings.startTimeNs());
    }

    void update() throws IOException {
        long heartbeatNs = rings.heartbeatNs();
        long total = rings.losses().total(cause);
        if (total <= written) {
            quietUntilNs = valid(heartbeatNs);
            return;
        }
        long endNs = valid(rings.losses().lastLossNs());
        long sequence = packets;
        ByteBuffer out = ByteBuffer.allocate(2 * PacketHeaders.LOSS_PACKET_BYTES);
        // Readers report an increase between the ends of two packets, and know no count for a first packet's.
        if (sequence == 0 || quietUntilNs > lastTimeNs) {
            headers.putLossPacket(out, cause, new PacketHeaders.Place(sequence++, quietUntilNs, quietUntilNs), written);
        }
        headers.putLossPacket(out, cause, new PacketHeaders.Place(sequence++, quietUntilNs, endNs), total);
        file.append(out.flip());
        packets = sequence;
        written = total;
        lastTimeNs = endNs;
        quietUntilNs = endNs;
    }

    LossCause cause() {
        return cause;
    }

    /** Right even if the stream could not be written. */
    long total() {
        return Math.max(written, rings.losses().total(cause));
    }

    long bytes() {
        return file.bytes();
    }

    void close() throws IOException {
        file.close();
    }

    private long valid(long timeNs) {
        return timeNs > quietUntilNs && timeNs <= latestValidNs ? timeNs : quietUntilNs;
    }
}
