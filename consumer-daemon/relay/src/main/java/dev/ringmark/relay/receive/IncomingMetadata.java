package dev.ringmark.relay.receive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.consumer.StreamFile;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.ring.ByteSizes;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A trace's newest metadata, from its first frame until a part takes it. It waits in a file, since it may be large. */
final class IncomingMetadata {
    private static final ByteBuffer SIGNATURE = ByteBuffer.wrap(TraceMetadata.SIGNATURE.getBytes(UTF_8));

    private final Path file;
    private final HostQuota host;
    private StreamFile received;
    private long bytes;
    private long totalBytes;

    IncomingMetadata(Path trace, HostQuota host) {
        // Named like a chunk's draft, so that whatever deletes those deletes it.
        file = trace.resolve(".chunk-metadata");
        received = new StreamFile(file);
        this.host = host;
    }

    void add(int total, ByteBuffer text) throws IOException {
        if (bytes == totalBytes) {
            discard();
            int length = SIGNATURE.capacity();
            if (total > FrameChannel.MAX_METADATA_BYTES) {
                throw new RefusedException("metadata of " + ByteSizes.format(total) + " is larger than "
                        + ByteSizes.format(FrameChannel.MAX_METADATA_BYTES));
            } else if (text.remaining() < length || !text.slice(0, length).equals(SIGNATURE)) {
                throw new ProtocolException("the metadata is not CTF 1.8");
            }
            totalBytes = total;
        }
        if (total != totalBytes || bytes + text.remaining() > totalBytes) {
            throw new ProtocolException("the metadata is not as long as its first frame said");
        }
        host.take(text.remaining());
        bytes += text.remaining();
        received.append(text);
    }

    /** Puts it in a chunk's or snapshot's directory, and says whether there was any. */
    boolean moveTo(Path directory) throws IOException {
        if (bytes != totalBytes) {
            throw new ProtocolException("a part came in the middle of the metadata");
        } else if (bytes == 0) {
            return false;
        }
        Files.move(file, directory.resolve(TraceMetadata.FILE_NAME), StandardCopyOption.ATOMIC_MOVE);
        discard();
        return true;
    }

    void discard() throws IOException {
        host.count(-bytes);
        bytes = 0;
        totalBytes = 0;
        received = new StreamFile(file);
        Files.deleteIfExists(file);
    }
}
