package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.consumer.zstd.Frames;
import dev.ringmark.consumer.zstd.RawFrames;
import dev.ringmark.format.FrameTrailer;
import dev.ringmark.format.PacketHeaders;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Compresses a snapshot once it is copied. Doing so during the copy would let writers overwrite more of it. */
final class SnapshotCompression {
    private static final int BATCH_BYTES = 16 * Frames.TARGET_CONTENT_BYTES;

    private SnapshotCompression() {}

    /** A stream that cannot be compressed, as on a full disk, stays as it is. Then this throws. */
    static void apply(CtfDirectory draft) throws IOException {
        Compressor compressor = Compressor.find();
        if (compressor.equals(RawFrames.INSTANCE)) {
            return;
        }
        for (Path stream : draft.streams()) {
            if (CtfDirectory.isEventStream(stream.getFileName().toString())) {
                replace(stream, compressor);
            }
        }
    }

    private static void replace(Path plain, Compressor compressor) throws IOException {
        StreamFile file = new StreamFile(plain.resolveSibling(plain.getFileName() + FrameTrailer.FILE_SUFFIX));
        try (InputStream in = Files.newInputStream(plain)) {
            for (ByteBuffer[] batch = nextBatch(in); batch.length > 0; batch = nextBatch(in)) {
                file.appendFrames(compressor, batch);
            }
        } catch (IOException e) {
            Files.deleteIfExists(file.path());
            throw e;
        }
        Files.delete(plain);
    }

    private static ByteBuffer[] nextBatch(InputStream in) throws IOException {
        List<ByteBuffer> packets = new ArrayList<>();
        for (int bytes = 0; bytes < BATCH_BYTES; ) {
            byte[] header = in.readNBytes(PacketHeaders.EVENT_HEADER_BYTES);
            if (header.length == 0) {
                break;
            }
            byte[] packet = Arrays.copyOf(header, (int) PacketHeaders.packetBytes(ByteBuffer.wrap(header)));
            int rest = packet.length - header.length;
            if (in.readNBytes(packet, header.length, rest) < rest) {
                throw new EOFException("a packet is cut off");
            }
            packets.add(ByteBuffer.wrap(packet));
            bytes += packet.length;
        }
        return packets.toArray(new ByteBuffer[0]);
    }
}
