package dev.ringmark.decoder.follow;

import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.StreamHeap;
import dev.ringmark.decoder.streams.StreamReader;
import dev.ringmark.decoder.streams.StreamSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;

/** Keeps each stream with unread data in the heap, and holds back the events that are not due yet. */
public final class FollowedStreams implements StreamSource {
    private final StreamHeap heap;
    private final LongSupplier clock;
    private final Set<FollowedStream> grown = new LinkedHashSet<>();
    private final Set<FollowedStream> inHeap = new HashSet<>();
    private final Map<StreamReader, FollowedStream> byReader = new HashMap<>();
    private long untilNs = Long.MIN_VALUE;
    private long nextRank;
    private long missedPackets;

    public FollowedStreams(DecodingContext decoding, LongSupplier clock) {
        heap = decoding.heap;
        this.clock = clock;
    }

    void noteGrowth(FollowedStream stream) {
        grown.add(stream);
    }

    public void release(long timeNs) {
        untilNs = timeNs;
        for (FollowedStream stream : grown) {
            if (!inHeap.contains(stream)) {
                resume(stream, nextRank++);
            }
        }
        grown.clear();
    }

    public long missedPackets() {
        return missedPackets;
    }

    @Override
    public boolean prepareEarliest() {
        return heap.hasBefore(untilNs);
    }

    @Override
    public void ended(StreamReader reader) {
        FollowedStream stream = Objects.requireNonNull(byReader.remove(reader));
        inHeap.remove(stream);
        resume(stream, reader.rank);
    }

    @Override
    public long streamBytes() {
        return 0;
    }

    private void resume(FollowedStream stream, long rank) {
        StreamReader reader = stream.resume(rank);
        missedPackets += stream.takeMissedPackets();
        if (reader != null) {
            // A time in the future means that the writer's clock is ahead. Its events must not wait for ours.
            FollowedRecording recording = stream.recording;
            recording.leadNs = Math.max(recording.leadNs, reader.packetEndNs() - clock.getAsLong());
            reader.leadBy(recording.leadNs);
            heap.add(reader);
            inHeap.add(stream);
            byReader.put(reader, stream);
        }
    }
}
