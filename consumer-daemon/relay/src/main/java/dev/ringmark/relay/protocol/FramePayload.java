package dev.ringmark.relay.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.Bytes;

/** The fields of one frame, to be written or read in order. It is used again for the next frame. */
public final class FramePayload {
    static {
        // Chronicle Bytes must not send analytics, or log.
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
    }

    private static final int MAX_TEXT_BYTES = 4096;

    /** With room for the frame's header in front, so that a frame is one write. */
    final byte[] array;

    final Bytes<byte[]> bytes;

    FramePayload(int capacity) {
        array = new byte[FrameChannel.HEADER_BYTES + capacity];
        bytes = Bytes.wrapForWrite(array);
        // A relay's ACKs are sent by whichever thread did the fsync, one at a time.
        bytes.singleThreadedCheckDisabled(true);
    }

    /** Makes the payload the first {@code length} bytes already in the array; 0 empties it. */
    FramePayload reset(int length) {
        bytes.clear().writePosition(FrameChannel.HEADER_BYTES + (long) length).readPosition(FrameChannel.HEADER_BYTES);
        return this;
    }

    int capacity() {
        return array.length - FrameChannel.HEADER_BYTES;
    }

    int length() {
        return (int) bytes.writePosition() - FrameChannel.HEADER_BYTES;
    }

    public FramePayload putByte(int value) {
        bytes.writeUnsignedByte(value);
        return this;
    }

    public FramePayload putInt(int value) {
        bytes.writeInt(value);
        return this;
    }

    public FramePayload putLong(long value) {
        bytes.writeLong(value);
        return this;
    }

    /** Truncates text that is longer than the protocol allows. */
    public FramePayload putText(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        int length = Math.min(encoded.length, MAX_TEXT_BYTES);
        bytes.writeUnsignedShort(length).write(encoded, 0, length);
        return this;
    }

    /** The unwritten rest, to be filled in place. {@link #filled} says how much of it counts. */
    public ByteBuffer room() {
        int start = (int) bytes.writePosition();
        return ByteBuffer.wrap(array, start, array.length - start).slice();
    }

    public FramePayload filled(int length) {
        bytes.writeSkip(length);
        return this;
    }

    /** False where a peer's release lacks the fields that follow. */
    public boolean hasMore() {
        return bytes.readRemaining() > 0;
    }

    public int takeByte() throws ProtocolException {
        return expect(Byte.BYTES).readUnsignedByte();
    }

    public int takeInt() throws ProtocolException {
        return expect(Integer.BYTES).readInt();
    }

    public long takeLong() throws ProtocolException {
        return expect(Long.BYTES).readLong();
    }

    public String takeText() throws ProtocolException {
        int length = expect(Short.BYTES).readUnsignedShort();
        if (length > MAX_TEXT_BYTES) {
            throw new ProtocolException("a text of " + length + " bytes is longer than " + MAX_TEXT_BYTES);
        }
        String text = new String(array, (int) expect(length).readPosition(), length, UTF_8);
        bytes.readSkip(length);
        return text;
    }

    /** Valid until the next frame is received. */
    public ByteBuffer takeRest() {
        ByteBuffer rest = ByteBuffer.wrap(array, (int) bytes.readPosition(), (int) bytes.readRemaining())
                .slice();
        bytes.readSkip(rest.remaining());
        return rest;
    }

    private Bytes<byte[]> expect(int length) throws ProtocolException {
        if (bytes.readRemaining() < length) {
            throw new ProtocolException("a frame ends in the middle of a field");
        }
        return bytes;
    }
}
