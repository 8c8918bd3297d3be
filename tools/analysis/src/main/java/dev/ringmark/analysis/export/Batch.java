package dev.ringmark.analysis.export;

import java.io.IOException;
import java.io.OutputStream;
import net.openhft.chronicle.bytes.Bytes;

/** Buffers encoded records for an output stream. It is on the heap, so it needs no JVM flag and no release. */
final class Batch {
    private static final int BATCH_BYTES = 256 << 10;

    private final Bytes<byte[]> bytes = Bytes.allocateElasticOnHeap(2 * BATCH_BYTES);
    private final OutputStream out;

    Batch(OutputStream out) {
        this.out = out;
    }

    Bytes<byte[]> bytes() {
        return bytes;
    }

    void endRecord() throws IOException {
        if (bytes.writePosition() >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() throws IOException {
        out.write(bytes.underlyingObject(), 0, (int) bytes.writePosition());
        out.flush();
        bytes.clear();
    }
}
