package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.consumer.zstd.RawFrames;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.ring.Packet;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Appends a ring's packets to a stream of the open chunk: compressed, with direct I/O, or through the page cache. */
final class BatchWriter {
    private final PacketWriter out;
    private final MetadataUpdater metadataUpdater;
    private final ChunkSequence chunks;
    private final Compressor compressor;
    private final BooleanSupplier behind;
    private final DirectWrites direct;

    // Totals, whose difference is what threads are about to write. Without them, each would take all of the room.
    private final AtomicLong claimedBytes = new AtomicLong();
    private final AtomicLong releasedBytes = new AtomicLong();

    /** While the consumer is {@code behind}, it neither compresses nor waits for the disk. */
    BatchWriter(
            PacketWriter out,
            MetadataUpdater metadataUpdater,
            ChunkSequence chunks,
            Compressor compressor,
            BooleanSupplier behind) {
        this.out = out;
        this.metadataUpdater = metadataUpdater;
        this.chunks = chunks;
        this.compressor = compressor;
        this.behind = behind;
        direct = new DirectWrites(behind, System::nanoTime);
    }

    /** Returns their events. If it throws, nothing is written. */
    long write(List<Packet> batch, EventStream stream) throws IOException {
        metadataUpdater.update();
        // Nothing is allocated after the write: an OutOfMemoryError there would cause the batch to be written twice.
        long events = 0;
        long bytes = 0;
        for (Packet packet : batch) {
            events += packet.events();
            bytes += PacketHeaders.EVENT_HEADER_BYTES + packet.eventBytes().remaining();
        }
        String name = CtfDirectory.ringStream(stream.number);
        StreamFile file = chunks.files().stream(name);
        AtomicLong eventsInChunk = chunks.files().eventsIn(name);
        long first = batch.get(0).sequence() + stream.sequenceOffset;
        if (file.isCompressed()) {
            Compressor affordable = behind.getAsBoolean() ? RawFrames.INSTANCE : compressor;
            chunks.count(file.appendFrames(affordable, out.parts(batch, stream.number, first, 0)));
        } else if (!chunks.isSpooled() && direct.wants(bytes)) {
            chunks.count(direct.append(file, out.parts(batch, stream.number, first, file.bytesToBlockEnd(bytes))));
        } else {
            chunks.count(out.write(batch, stream.number, first, file));
        }
        eventsInChunk.addAndGet(events);
        return events;
    }

    /** The total of all claims at which the open chunk is full. A thread that is alone always gets one packet. */
    long claimLimit() {
        // In this order, a write that ends in between counts twice rather than not at all.
        return releasedBytes.get() + Math.max(1, chunks.room());
    }

    /** Returns the total of all claims before this one. Release each, once it is written or given up. */
    long claim(long bytes) {
        return claimedBytes.getAndAdd(bytes);
    }

    void release(long bytes) {
        releasedBytes.addAndGet(bytes);
    }
}
