package dev.ringmark.consumer.zstd;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Puts content in a zstd frame as it is, in raw blocks (RFC 8878, 3.1.1), which needs no library. */
public enum RawFrames implements Compressor {
    INSTANCE;

    private static final int MAGIC = 0xFD2FB528;

    /** A single segment, whose size follows in four bytes. */
    private static final byte DESCRIPTOR = (byte) 0xA0;

    private static final int FRAME_HEADER_BYTES = 9;
    private static final int BLOCK_HEADER_BYTES = 3;
    private static final int MAX_BLOCK_BYTES = 128 << 10;

    @Override
    public List<ByteBuffer> frame(List<ByteBuffer> content, int bytes) {
        List<ByteBuffer> parts = new ArrayList<>();
        parts.add(newBuffer(FRAME_HEADER_BYTES)
                .putInt(MAGIC)
                .put(DESCRIPTOR)
                .putInt(bytes)
                .flip());
        int left = bytes;
        int leftInBlock = 0;
        for (ByteBuffer part : content) {
            for (int start = part.position(); start < part.limit(); ) {
                if (leftInBlock == 0) {
                    leftInBlock = Math.min(left, MAX_BLOCK_BYTES);
                    left -= leftInBlock;
                    parts.add(blockHeader(leftInBlock, left == 0));
                }
                int length = Math.min(leftInBlock, part.limit() - start);
                parts.add(part.slice(start, length));
                start += length;
                leftInBlock -= length;
            }
        }
        return parts;
    }

    private static ByteBuffer blockHeader(int bytes, boolean isLast) {
        return newBuffer(Integer.BYTES).putInt(0, bytes << 3 | (isLast ? 1 : 0)).limit(BLOCK_HEADER_BYTES);
    }

    private static ByteBuffer newBuffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
