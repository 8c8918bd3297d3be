package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Writes the running total of missing events for one cause to its own stream, whenever that total has grown. */
final class LossStream {
    private final LossCause cause;
    private final PacketWriter out;
    private long packets;
    private long written;
    private long lastTimeNs;

    /** The total before this chunk. Trace Compass takes the count in a file's first packet for a loss. */
    private long base;

    /** Up to this time nothing more was lost, which narrows down when the next loss happened. */
    private long quietUntilNs;

    LossStream(LossCause cause, PacketWriter out, long startTimeNs) {
        this.cause = cause;
        this.out = out;
        quietUntilNs = valid(startTimeNs);
    }

    /** Resumes after an earlier consumer. */
    void resume(StreamTail tail) {
        packets = tail.lastSequence() + 1;
        written = tail.count();
        base = tail.base();
        lastTimeNs = tail.lastTimeNs();
        quietUntilNs = lastTimeNs;
    }

    /** Call it when the stream's files are all gone. The next packets then state the whole total again. */
    void startOver() {
        packets = 0;
        written = 0;
        base = 0;
    }

    /** Returns whether the total has grown since the last write. Read {@code timeNs} before {@code total}. */
    boolean note(long timeNs, long total) {
        if (total <= written) {
            quietUntilNs = valid(timeNs);
        }
        return total > written;
    }

    /** Writes a total that has grown, and returns the bytes written. */
    long write(long total, long lastLossNs, StreamFile file) throws IOException {
        long beginNs = nextBeginNs();
        long sequence = packets;
        ByteBuffer both = ByteBuffer.allocate(2 * PacketHeaders.LOSS_PACKET_BYTES + PacketHeaders.LOSS_EVENT_BYTES);
        if (sequence == 0 || quietUntilNs > lastTimeNs) {
            // A packet with the old total says when the increase began. Among losses it would stop Trace Compass,
            // so there the loss event says it.
            if (sequence == 0 || cause.isSkip()) {
                put(both, new PacketHeaders.Place(sequence++, beginNs, beginNs), written, base);
            }
            beginNs++;
        }
        long endNs = Math.max(beginNs, valid(lastLossNs));
        put(both, new PacketHeaders.Place(sequence++, beginNs, endNs), total, base);
        long bytes = file.append(both.flip());
        packets = sequence;
        written = total;
        lastTimeNs = endNs;
        quietUntilNs = endNs;
        return bytes;
    }

    /**
     * Starts its stream in a new directory with the total so far, if there is any. Call {@link #resume} afterwards.
     *
     * @param continuesChunk whether it is a spool's part that a relay adds to the same chunk
     */
    void repeatIn(Path chunk, boolean continuesChunk) throws IOException {
        if (packets > 0) {
            // The relay drops a packet with the number of the one before, so no empty one gets into a file's middle.
            long sequence = continuesChunk ? packets - 1 : packets;
            ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.LOSS_PACKET_BYTES);
            put(
                    packet,
                    new PacketHeaders.Place(sequence, nextBeginNs(), nextBeginNs()),
                    written,
                    continuesChunk ? base : written);
            new StreamFile(chunk.resolve(CtfDirectory.lossStream(cause))).append(packet.flip());
        }
    }

    LossCause cause() {
        return cause;
    }

    long written() {
        return written;
    }

    /**
     * No two packets may begin at the same time: babeltrace2 sorts by that when it joins chunks, and swaps equal ones.
     */
    private long nextBeginNs() {
        return packets == 0 ? quietUntilNs : Math.max(quietUntilNs, lastTimeNs + 1);
    }

    private void put(ByteBuffer into, PacketHeaders.Place place, long total, long fromBase) {
        int start = into.position();
        if (total > written && !cause.isSkip()) {
            out.headers().putLossPacket(into, cause, place, total, total - written);
        } else {
            out.headers().putLossPacket(into, cause, place, total);
        }
        PacketHeaders.rebase(into.slice(start, PacketHeaders.LOSS_PACKET_BYTES), fromBase);
    }

    private long valid(long timeNs) {
        return timeNs > quietUntilNs && timeNs <= out.latestValidNs() ? timeNs : quietUntilNs;
    }
}
