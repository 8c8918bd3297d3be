package dev.ringmark.consumer;

import dev.ringmark.format.LossCause;
import dev.ringmark.ring.DamagedRingException;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingReader;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Drains all of a recording's rings, each through its {@link EventStream}. {@link TraceWriter} does the locking. */
final class EventStreams {
    private final RecordingFiles recording;
    private final RingFile rings;
    private final ChunkSequence chunks;
    private final FailureReporter problems;
    private final Runnable afterRotation;
    private final List<EventStream> streams = new ArrayList<>();
    /** An earlier consumer counted the rings' events as lost but failed to remove them. They must not be written. */
    private final boolean isGivenUp;

    private volatile long drainedCommits = -1;
    private volatile int firstRing;

    EventStreams(
            RecordingFiles recording,
            PacketWriter out,
            MetadataUpdater metadataUpdater,
            ChunkSequence chunks,
            FailureReporter problems,
            Runnable afterRotation) {
        this.recording = recording;
        this.chunks = chunks;
        this.problems = problems;
        this.afterRotation = afterRotation;
        rings = recording.rings();
        isGivenUp = rings.losses().total(LossCause.NOT_WRITTEN) > 0;
        DirectWrites direct = new DirectWrites(this::isBehind, System::nanoTime);
        for (int i = 0; i < rings.plan().rings(); i++) {
            streams.add(new EventStream(i, new RingReader(rings, i), out, metadataUpdater, chunks, direct));
        }
    }

    /** Resumes after an earlier consumer. */
    void resume() {
        for (EventStream stream : used()) {
            try {
                stream.resume(chunks.tailOf(stream.index()));
            } catch (DamagedRingException e) {
                leaveOut(stream, e);
            }
        }
    }

    /** The commit count up to which everything is written, or a negative number. */
    long drainedCommits() {
        return drainedCommits;
    }

    /** Writes a batch from each ring that no other thread is draining; returns the packets. Needs the read lock. */
    int pass() throws IOException {
        long commits = rings.commitCount();
        if (commits == drainedCommits || isGivenUp) {
            return 0;
        }
        recording.checkIntact();
        int used = rings.ringsUsed();
        int first = firstRing;
        int packets = 0;
        boolean left = false;
        for (int step = 0; step < used; step++) {
            int index = (first + step) % used;
            if (chunks.room() <= 0) {
                firstRing = index;
                return packets;
            }
            EventStream stream = streams.get(index);
            if (stream.hasPackets()) {
                packets += drainUnlessTaken(stream);
                left |= stream.hasPackets();
            }
        }
        drainedCommits = left ? -1 : commits;
        return packets;
    }

    /** Needs the write lock, as does {@link #drainToEnd}. */
    void drainCommitted() throws IOException {
        for (EventStream stream : used()) {
            drainCommitted(stream);
        }
    }

    /**
     * Counts what it cannot write as lost. The open packets come last: they are never freed, so the chunk must not
     * change after one is written.
     */
    void drainToEnd() {
        Set<EventStream> failed = new HashSet<>();
        for (EventStream stream : used()) {
            if (!problems.attempt(() -> drainCommitted(stream))) {
                failed.add(stream);
            }
        }
        long left = 0;
        for (EventStream stream : used()) {
            try {
                if (!failed.contains(stream)) {
                    if (stream.eventsLeft() > 0 && !isGivenUp) {
                        chunks.checkRoom();
                    }
                    stream.drainOpenPacket(!isGivenUp);
                    continue;
                }
            } catch (DamagedRingException e) {
                leaveOut(stream, e);
            } catch (IOException e) {
                problems.failure(e);
            }
            left += stream.eventsLeft();
        }
        if (left > 0 && !isGivenUp) {
            rings.losses().set(LossCause.NOT_WRITTEN, left, rings.heartbeatNs());
        }
    }

    long events() {
        long events = 0;
        for (EventStream stream : streams) {
            events += stream.events();
        }
        return events;
    }

    private void drainCommitted(EventStream stream) throws IOException {
        for (int packets = stream.maxPackets(); packets > 0 && stream.hasPackets() && !isGivenUp; ) {
            if (chunks.isFull()) {
                chunks.rotate();
                afterRotation.run();
            } else if (chunks.room() <= 0 && chunks.isPartDue()) {
                chunks.cut();
            }
            chunks.checkRoom();
            packets -= Math.max(1, drainUnlessTaken(stream));
        }
    }

    private int drainUnlessTaken(EventStream stream) throws IOException {
        if (!stream.lock.tryLock()) {
            return 0;
        }
        try {
            return stream.hasPackets() ? stream.drain() : 0;
        } catch (DamagedRingException e) {
            leaveOut(stream, e);
            return 0;
        } finally {
            stream.lock.unlock();
        }
    }

    /** Whether packets wait in more than half of the large rings, which is about a quarter of the memory. */
    private boolean isBehind() {
        int waiting = 0;
        int first = rings.plan().kernelRings();
        for (int ring = first; ring < Math.min(first + rings.plan().largeRings(), rings.ringsUsed()); ring++) {
            waiting += streams.get(ring).hasPackets() ? 1 : 0;
        }
        return waiting > rings.plan().largeRings() / 2;
    }

    /** Stops draining a damaged ring. It fills up, and its events are counted as lost at the end. */
    private void leaveOut(EventStream stream, DamagedRingException e) {
        stream.markDamaged(e);
        problems.damage("ring " + stream.index() + " in " + recording.path()
                + " is damaged and is left out from here on: " + e.getMessage());
    }

    private List<EventStream> used() {
        return streams.subList(0, rings.ringsUsed());
    }
}
