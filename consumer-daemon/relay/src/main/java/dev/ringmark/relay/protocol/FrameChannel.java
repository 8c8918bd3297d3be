package dev.ringmark.relay.protocol;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Sends and receives the frames of one connection. One thread may send while another receives, unless both compress. */
public final class FrameChannel implements AutoCloseable {
    /** The version of relay-protocol.md. */
    public static final int VERSION = 1;

    public static final int EXAMPLE_PORT = 7464;
    public static final int MAX_PAYLOAD_BYTES = 256 << 10;

    /** The limit for all that a relay sends, and for what a sender sends before {@code WELCOME}. */
    public static final int SMALL_PAYLOAD_BYTES = 16 << 10;

    public static final long MAX_METADATA_BYTES = 128 << 20;

    static final int HEADER_BYTES = 6;

    private static final int COMPRESSED = 1;
    private static final int MIN_COMPRESSED_BYTES = 256;

    private final InputStream in;
    private final OutputStream out;
    private FramePayload incoming = new FramePayload(SMALL_PAYLOAD_BYTES);
    private FramePayload outgoing = new FramePayload(SMALL_PAYLOAD_BYTES);
    private @Nullable FramePayload packed;
    private @Nullable ZstdCompressCtx compressor;
    private @Nullable ZstdDecompressCtx decompressor;

    public FrameChannel(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    /** Called by a relay once it has authenticated the sender. */
    public void receiveLargeFrames() {
        incoming = new FramePayload(MAX_PAYLOAD_BYTES);
    }

    /** Called by a sender once it has received {@code WELCOME}. */
    public void sendLargeFrames(boolean compress) throws IOException {
        outgoing = new FramePayload(MAX_PAYLOAD_BYTES);
        try {
            compressor = compress ? new ZstdCompressCtx().setLevel(ZstdCompressor.LEVEL) : null;
        } catch (LinkageError e) {
            throw ZstdCompressor.cannotLoad(e);
        }
    }

    /** The empty payload of the frame that {@link #send} sends. */
    public FramePayload next() {
        return outgoing.reset(0);
    }

    public void send(FrameType type) throws IOException {
        FramePayload sent = outgoing;
        if (compressor != null && outgoing.length() >= MIN_COMPRESSED_BYTES) {
            FramePayload smaller = packed();
            smaller.reset(compressor.compressByteArray(
                    smaller.array, HEADER_BYTES, smaller.capacity(), outgoing.array, HEADER_BYTES, outgoing.length()));
            sent = smaller.length() < outgoing.length() ? smaller : outgoing;
        }
        sent.bytes
                .writeUnsignedByte(0, type.code)
                .writeUnsignedByte(1, sent.equals(outgoing) ? 0 : COMPRESSED)
                .writeInt(2, sent.length());
        out.write(sent.array, 0, HEADER_BYTES + sent.length());
    }

    /** Waits for a frame to begin. Returns null if the peer has closed the connection instead. */
    public @Nullable FrameType awaitFrame() throws IOException {
        int code = in.read();
        return code < 0 ? null : FrameType.of(code);
    }

    /** Reads the rest of the frame that has begun. */
    public FramePayload receive() throws IOException {
        readFully(incoming.array, 1, HEADER_BYTES - 1);
        int flags = incoming.reset(0).bytes.readUnsignedByte(1);
        long length = incoming.bytes.readUnsignedInt(2);
        if (length > incoming.capacity()) {
            throw new ProtocolException("a frame of " + length + " bytes is larger than " + incoming.capacity());
        } else if (flags == 0) {
            readFully(incoming.array, HEADER_BYTES, (int) length);
            return incoming.reset((int) length);
        } else if (flags != COMPRESSED || incoming.capacity() < MAX_PAYLOAD_BYTES) {
            throw new ProtocolException("a frame may not have the flags " + flags + " here");
        }
        return receiveCompressed((int) length);
    }

    /** Frees native memory, and leaves the streams open. */
    @Override
    public void close() {
        if (compressor != null) {
            compressor.close();
        }
        if (decompressor != null) {
            decompressor.close();
        }
    }

    private FramePayload receiveCompressed(int length) throws IOException {
        try {
            if (decompressor == null) {
                decompressor = new ZstdDecompressCtx();
            }
            byte[] source = packed().array;
            readFully(source, 0, length);
            return incoming.reset(decompressor.decompressByteArray(
                    incoming.array, HEADER_BYTES, incoming.capacity(), source, 0, length));
        } catch (ZstdException e) {
            throw new ProtocolException("a compressed frame is damaged, or holds more than " + incoming.capacity()
                    + " bytes: " + e.getMessage());
        } catch (LinkageError e) {
            throw ZstdCompressor.cannotLoad(e);
        }
    }

    private FramePayload packed() {
        if (packed == null) {
            packed = new FramePayload((int) Zstd.compressBound(MAX_PAYLOAD_BYTES));
        }
        return packed;
    }

    private void readFully(byte[] into, int offset, int length) throws IOException {
        if (in.readNBytes(into, offset, length) < length) {
            throw new EOFException("the connection ended in the middle of a frame");
        }
    }
}
