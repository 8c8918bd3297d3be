package dev.ringmark.consumer.zstd;

import dev.ringmark.format.FrameTrailer;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.ring.RingPlan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Whole packets as zstd frames with their trailers, ready to be appended to a compressed stream file. */
public final class Frames {
    /** A reader keeps one frame of each stream in memory, and larger ones would compress little better. */
    public static final int TARGET_CONTENT_BYTES = RingPlan.MAX_PACKET_BYTES + PacketHeaders.EVENT_HEADER_BYTES;

    private final Compressor compressor;
    private final List<ByteBuffer> parts = new ArrayList<>();
    private long fileEnd;
    private long contentEnd;

    /**
     * For a file that has {@code fileBytes} so far, which decompress to {@code contentBytes}.
     *
     * @param packets each packet's first buffer holds its header, and no buffer holds parts of two
     */
    public Frames(Compressor compressor, long fileBytes, long contentBytes, ByteBuffer... packets) {
        this.compressor = compressor;
        fileEnd = fileBytes;
        contentEnd = contentBytes;
        List<ByteBuffer> content = new ArrayList<>();
        ByteBuffer header = packets[0].slice();
        int bytes = 0;
        int leftInPacket = 0;
        for (ByteBuffer part : packets) {
            if (leftInPacket == 0) {
                leftInPacket = (int) PacketHeaders.packetBytes(part.slice());
                if (bytes > 0 && bytes + leftInPacket > TARGET_CONTENT_BYTES) {
                    add(content, bytes, PacketHeaders.placeOf(header));
                    content.clear();
                    bytes = 0;
                }
                header = part.slice();
            }
            content.add(part);
            bytes += part.remaining();
            leftInPacket -= part.remaining();
        }
        add(content, bytes, PacketHeaders.placeOf(header));
    }

    public ByteBuffer[] parts() {
        return parts.toArray(new ByteBuffer[0]);
    }

    /** What the file decompresses to once these are appended. */
    public long contentEnd() {
        return contentEnd;
    }

    private void add(List<ByteBuffer> content, int bytes, PacketHeaders.Place last) {
        int frameBytes = 0;
        for (ByteBuffer part : compressor.frame(content, bytes)) {
            frameBytes += part.remaining();
            parts.add(part);
        }
        contentEnd += bytes;
        FrameTrailer trailer = new FrameTrailer(
                fileEnd + frameBytes, frameBytes, bytes, contentEnd, last.sequence(), last.lastTimeNs());
        parts.add(trailer.encode());
        fileEnd = trailer.end();
    }
}
