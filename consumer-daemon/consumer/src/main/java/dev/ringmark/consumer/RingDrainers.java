package dev.ringmark.consumer;

import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.consumer.zstd.RawFrames;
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

/** Drains all of a recording's rings, each through its {@link RingDrainer}. {@link TraceWriter} does the locking. */
final class RingDrainers {
    /** The consumer is behind once packets wait in more than this part of the rings. */
    private static final int BEHIND_FRACTION = 4;

    private final RecordingFiles recording;
    private final RingFile rings;
    private final ChunkSequence chunks;
    private final FailureReporter problems;
    private final Runnable afterRotation;
    private final List<RingDrainer> drainers = new ArrayList<>();
    private final StreamAssignment assignment;

    /** An earlier consumer counted the rings' events as lost but failed to remove them. They must not be written. */
    private final boolean isGivenUp;

    private volatile long drainedCommits = -1;
    private volatile boolean hasWriters = true;

    RingDrainers(
            RecordingFiles recording,
            PacketWriter out,
            MetadataUpdater metadataUpdater,
            ChunkSequence chunks,
            FailureReporter problems,
            Runnable afterRotation)
            throws IOException {
        this.recording = recording;
        this.chunks = chunks;
        this.problems = problems;
        this.afterRotation = afterRotation;
        rings = recording.rings();
        isGivenUp = rings.losses().total(LossCause.NOT_WRITTEN) > 0;
        Compressor compressor = RawFrames.INSTANCE;
        if (recording.info().options().storage().compresses()) {
            compressor = Compressor.find();
            rings.publishNewerLayout();
        }
        BatchWriter writer = new BatchWriter(out, metadataUpdater, chunks, compressor, this::isBehind);
        for (int i = 0; i < rings.plan().rings(); i++) {
            drainers.add(new RingDrainer(i, new RingReader(rings, i), out, writer));
        }
        assignment = new StreamAssignment(rings, drainers);
        assignment.resume(used(), chunks::tailOf);
    }

    /** Resumes the trace of an earlier consumer. */
    void resume() {
        for (RingDrainer drainer : used()) {
            try {
                drainer.resume();
            } catch (DamagedRingException e) {
                leaveOut(drainer, e);
            }
        }
    }

    /** From now on there is no hurry, since the rings cannot fill. */
    void noteWritersGone() {
        hasWriters = false;
    }

    /** The commit count up to which everything is written, or a negative number. */
    long drainedCommits() {
        return drainedCommits;
    }

    /** Writes as many batches as there are rings with packets, and returns the packets. Needs the read lock. */
    int pass() throws IOException {
        long commits = rings.commitCount();
        if (commits == drainedCommits || isGivenUp || chunks.room() <= 0) {
            return 0;
        }
        recording.checkIntact();
        Backlog backlog = backlog();
        int packets = 0;
        boolean left = false;
        for (int batches = backlog.size(); batches > 0 && chunks.room() > 0; batches--) {
            Backlog.Entry oldest = backlog.removeOldest();
            if (oldest == null) {
                break;
            }
            int written = drainUnlessTaken(oldest.drainer(), backlog);
            if (written > 0) {
                backlog.putBack(oldest, written);
            }
            packets += written;
            left |= oldest.drainer().hasPackets();
        }
        drainedCommits = left || !backlog.isEmpty() ? -1 : commits;
        return packets;
    }

    /** Needs the write lock, as does {@link #drainToEnd}. */
    void drainCommitted() throws IOException {
        Backlog backlog = backlog();
        for (Backlog.Entry oldest = backlog.removeOldest(); oldest != null; oldest = backlog.removeOldest()) {
            drainBatch(oldest, backlog);
        }
    }

    /**
     * Counts what it cannot write as lost. The open packets come last: they are never freed, so the chunk must not
     * change after one is written.
     */
    void drainToEnd() {
        Set<RingDrainer> failed = new HashSet<>();
        Backlog backlog = backlog();
        for (Backlog.Entry next = backlog.removeOldest(); next != null; next = backlog.removeOldest()) {
            Backlog.Entry oldest = next;
            if (!problems.attempt(() -> drainBatch(oldest, backlog))) {
                failed.add(oldest.drainer());
            }
        }
        long left = 0;
        for (RingDrainer drainer : used()) {
            try {
                if (!failed.contains(drainer)) {
                    if (drainer.eventsLeft() > 0 && !isGivenUp) {
                        chunks.checkRoom();
                    }
                    drainer.drainOpenPacket(assignment, !isGivenUp);
                    continue;
                }
            } catch (DamagedRingException e) {
                leaveOut(drainer, e);
            } catch (IOException e) {
                problems.failure(e);
            }
            left += drainer.eventsLeft();
        }
        if (left > 0 && !isGivenUp) {
            rings.losses().set(LossCause.NOT_WRITTEN, left, rings.heartbeatNs());
        }
    }

    long events() {
        long events = 0;
        for (RingDrainer drainer : drainers) {
            events += drainer.events();
        }
        return events;
    }

    private void drainBatch(Backlog.Entry oldest, Backlog others) throws IOException {
        if (chunks.isFull()) {
            chunks.rotate();
            afterRotation.run();
        } else if (chunks.room() <= 0 && chunks.isPartDue()) {
            chunks.cut();
        }
        chunks.checkRoom();
        others.putBack(oldest, Math.max(1, drainUnlessTaken(oldest.drainer(), others)));
    }

    private int drainUnlessTaken(RingDrainer drainer, Backlog others) throws IOException {
        if (!drainer.lock.tryLock()) {
            return 0;
        }
        try {
            return drainer.hasPackets() ? drainer.drain(assignment, others.oldestTimeNs()) : 0;
        } catch (DamagedRingException e) {
            leaveOut(drainer, e);
            return 0;
        } finally {
            drainer.lock.unlock();
        }
    }

    private Backlog backlog() {
        return new Backlog(isGivenUp ? List.of() : used());
    }

    private boolean isBehind() {
        if (!hasWriters) {
            return false;
        }
        long waiting = 0;
        for (RingDrainer drainer : used()) {
            waiting += drainer.bytesWaiting();
        }
        return waiting > rings.plan().fileBytes() / BEHIND_FRACTION;
    }

    /** Stops draining a damaged ring. It fills up, and its events are counted as lost at the end. */
    private void leaveOut(RingDrainer drainer, DamagedRingException e) {
        drainer.markDamaged(e);
        problems.damage("ring " + drainer.index() + " in " + recording.path()
                + " is damaged and is left out from here on: " + e.getMessage());
    }

    private List<RingDrainer> used() {
        return drainers.subList(0, rings.ringsUsed());
    }
}
