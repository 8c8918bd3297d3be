package dev.ringmark.consumer;

import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.StreamLink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stream each ring is written to. A writer that fills a ring goes on in the next, so a burst passes through
 * hundreds, and one stream for each would be hundreds of files. Instead a ring swaps its stream for the lowest that ends
 * before its next packet. So the streams in use are about as many as the rings that are written at once.
 *
 * <p>Each ring always has one stream, which ends before any packet that the ring can still get. So no packet waits.
 */
final class StreamAssignment {
    private final RingFile rings;
    private final List<EventStream> streams;

    /** Starts with each ring's own stream. */
    StreamAssignment(RingFile rings, List<RingDrainer> drainers) {
        this.rings = rings;
        EventStream[] own = new EventStream[drainers.size()];
        for (RingDrainer drainer : drainers) {
            own[drainer.index()] = drainer.stream();
        }
        streams = List.of(own);
    }

    /** Takes over from an earlier consumer. Call it before any rotation, since only the open chunk has the tails. */
    void resume(List<RingDrainer> used, IntFunction<@Nullable StreamTail> tails) {
        boolean[] hasStream = new boolean[used.size()];
        Deque<EventStream> surplus = new ArrayDeque<>();
        for (EventStream stream : streams.subList(0, used.size())) {
            StreamLink link = StreamLink.of(rings, stream.number);
            RingDrainer source = used.get(link.ring() < used.size() ? link.ring() : stream.number);
            StreamTail tail = tails.apply(stream.number);
            stream.source = source;
            stream.sequenceOffset = link.sequenceOffset();
            if (tail != null) {
                source.noteWritten(tail.lastSequence() - link.sequenceOffset(), tail.lastTimeNs());
            }
            stream.lastTimeNs = tail != null ? tail.lastTimeNs() : nextSequence(stream) == 0 ? 0 : Long.MAX_VALUE;
            if (hasStream[source.index()]) {
                surplus.add(stream);
            } else {
                source.writeTo(stream);
                hasStream[source.index()] = true;
            }
        }
        // The earlier consumer was killed in a swap, which this undoes.
        for (RingDrainer drainer : used) {
            if (!hasStream[drainer.index()]) {
                link(surplus.remove(), drainer);
            }
        }
    }

    /** Gives a ring the lowest stream that can take a packet from that time. The caller holds the ring's lock. */
    void lower(RingDrainer drainer, long firstTimeNs) {
        EventStream own = drainer.stream();
        int first = rings.plan().kernelRings();
        for (int number = first; number < own.number && rings.allowsStreamLinks(); number++) {
            EventStream lower = streams.get(number);
            RingDrainer other = lower.source;
            if (lower.lastTimeNs <= firstTimeNs && other.lock.tryLock()) {
                try {
                    if (other.stream().equals(lower) && lower.lastTimeNs <= firstTimeNs && other.canSwitchTo(own)) {
                        swap(lower, own);
                        return;
                    }
                } finally {
                    other.lock.unlock();
                }
            }
        }
    }

    /** One at a time, and the higher first, which is how {@link #resume} knows what to undo. */
    private synchronized void swap(EventStream lower, EventStream higher) {
        RingDrainer moving = higher.source;
        RingDrainer displaced = lower.source;
        // Allocated first, so that an OutOfMemoryError cannot part the two steps.
        StreamLink higherLink = linkOf(higher, displaced);
        StreamLink lowerLink = linkOf(lower, moving);
        rings.publishNewerLayout();
        apply(higher, displaced, higherLink);
        apply(lower, moving, lowerLink);
    }

    private void link(EventStream stream, RingDrainer source) {
        apply(stream, source, linkOf(stream, source));
    }

    private void apply(EventStream stream, RingDrainer source, StreamLink link) {
        link.publish(rings, stream.number);
        stream.source = source;
        stream.sequenceOffset = link.sequenceOffset();
        source.writeTo(stream);
    }

    private static StreamLink linkOf(EventStream stream, RingDrainer source) {
        return new StreamLink(source.index(), nextSequence(stream) - source.nextSequence());
    }

    private static long nextSequence(EventStream stream) {
        return stream.source.nextSequence() + stream.sequenceOffset;
    }
}
