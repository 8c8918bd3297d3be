package dev.ringmark.relay.receive;

import dev.ringmark.consumer.StreamFile;
import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.relay.protocol.Packets;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The streams of the chunk or snapshot that a relay is filling. It keeps no file open, since a fleet has too many. */
final class IncomingStreams {
    private record End(StreamFile file, long sequence, long lossBase) {}

    private final Path directory;
    private final HostQuota host;
    private final Set<Path> unsynced;
    private final Map<String, End> ends = new HashMap<>();
    private long bytes;
    private long metadataBytes;

    /**
     * Resumes after the whole packets that are already there. It adds the paths that it changes to {@code unsynced}.
     */
    IncomingStreams(CtfDirectory ctf, HostQuota host, Set<Path> unsynced) throws IOException {
        this.unsynced = unsynced;
        directory = ctf.path();
        this.host = host;
        for (Map.Entry<String, StreamTail> stream : StreamTail.repairAll(ctf).entrySet()) {
            StreamTail tail = stream.getValue();
            ends.put(stream.getKey(), new End(new StreamFile(tail), tail.lastSequence(), tail.base()));
            bytes += tail.fileBytes();
        }
        host.count(bytes);
        countMetadata();
    }

    long bytes() {
        return bytes;
    }

    /** Writes the packets that the stream does not have yet. The compressor is used if its file is a compressed one. */
    void append(String stream, ByteBuffer packets, Compressor compressor) throws IOException {
        if (!CtfDirectory.isStream(stream)) {
            throw new ProtocolException("a stream's name is none of Ringmark's");
        }
        End end = ends.get(stream);
        long lossBase = end == null ? 0 : end.lossBase();
        List<ByteBuffer> fresh = new ArrayList<>();
        int length = 0;
        long sequence = -1;
        for (int index = 0; index < packets.limit(); ) {
            int size = Packets.sizeAt(packets, index);
            if (size == 0 || Packets.sequenceAt(packets, index) <= sequence) {
                throw new ProtocolException("a frame of " + stream + " does not hold whole packets in order");
            }
            sequence = Packets.sequenceAt(packets, index);
            // A chunk counts its losses from 0, also one that the relay started in the middle of the sender's.
            ByteBuffer packet = packets.slice(index, size);
            lossBase = end == null && index == 0 ? PacketHeaders.countOf(packet) : lossBase;
            PacketHeaders.rebase(packet, lossBase);
            index += size;
            if (end == null || sequence > end.sequence()) {
                fresh.add(packet);
                length += size;
            }
        }
        if (length > 0) {
            StreamFile file = end == null ? StreamFile.create(directory, stream, host.limits.compresses()) : end.file();
            unsynced.addAll(end == null ? List.of(file.path(), directory) : List.of(file.path()));
            write(file, fresh.toArray(ByteBuffer[]::new), length, compressor);
            ends.put(stream, new End(file, sequence, lossBase));
        }
    }

    private void write(StreamFile file, ByteBuffer[] packets, int length, Compressor compressor) throws IOException {
        host.take(length);
        bytes += length;
        long written = file.isCompressed() ? file.appendFrames(compressor, packets) : file.append(packets);
        host.count(written - length);
        bytes += written - length;
    }

    /** Updates the quota after the metadata was replaced. */
    void countMetadata() {
        long now = directory.resolve(TraceMetadata.FILE_NAME).toFile().length();
        host.count(now - metadataBytes);
        metadataBytes = now;
    }

    /** Stops counting these bytes as open, since retention can delete them from now on. */
    void finish() {
        host.count(-bytes - metadataBytes);
        bytes = 0;
        metadataBytes = 0;
    }
}
