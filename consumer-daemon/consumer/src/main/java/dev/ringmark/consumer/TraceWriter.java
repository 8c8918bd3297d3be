package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.os.Parking;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.StreamLink;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drains one recording's rings into a trace. Any number of threads may call {@link #drain} at once. It takes no lock
 * that the service's writers need: if it is slow or the disk fails, the rings fill and the writers count their losses.
 * If it is killed at any step, the next consumer resumes with no packet lost or duplicated.
 */
public final class TraceWriter implements RingConsumer {
    private static final long CHECK_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(200);

    /** While no packet is committed, a check can only find new skip and loss counts. */
    private static final long IDLE_CHECK_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    /** Loaded eagerly, because an application server may close the class loader before the trace is finished. */
    static final List<Class<?>> NEEDED_LATER = List.of(
            Summary.class,
            KnownTypes.class,
            FailureReporter.Step.class,
            Packet.class,
            PacketHeaders.Place.class,
            ByteSizes.class,
            StreamFile.class,
            Parking.class,
            StreamTail.class,
            StreamLink.class,
            Backlog.class,
            Backlog.Entry.class,
            FlushWait.class);

    private final RecordingFiles recording;
    private final TraceDirectory trace;
    private final MetadataUpdater metadataUpdater;
    private final ChunkSequence chunks;
    private final ChunkRotator rotator;
    private final @Nullable Retention retention;
    private final FailureReporter problems;
    private final RingDrainers drainers;
    private final Syncer syncer;

    /** Each drain pass holds the read lock. A rotation takes the write lock; finishing takes it permanently. */
    private final StampedLock passes = new StampedLock();

    /** Guards loss updates and rotation. Lock order: this one, then {@code passes}. */
    private final ReentrantLock maintenance = new ReentrantLock();

    private long checkedNs = System.nanoTime() - IDLE_CHECK_PERIOD_NS;
    private long checkedCommits = -1;
    private volatile long nextMaintenanceNs = System.nanoTime();
    private volatile long nextTryNs = System.nanoTime();

    private volatile boolean broken;
    private volatile boolean ended;

    private TraceWriter(
            RecordingFiles recording,
            TraceDirectory trace,
            @Nullable Spool spool,
            @Nullable Retention retention,
            Consumer<String> problems)
            throws IOException {
        this.recording = recording;
        this.trace = trace;
        this.retention = retention;
        this.problems = new FailureReporter(problems);
        boolean resumed = trace.lastCtfDirectory() != null;
        trace.takeReserve();
        PacketWriter out =
                PacketWriter.of(recording.info().traceId(), recording.info().origin());
        metadataUpdater = new MetadataUpdater(recording);
        syncer = new Syncer(trace, recording.rings(), this.problems);
        chunks = new ChunkSequence(trace, recording, out, metadataUpdater, spool, retention, new ChunkListener());

        drainers = new RingDrainers(recording, out, metadataUpdater, chunks, this.problems, this::trim);
        rotator = new ChunkRotator(
                recording.rings(),
                chunks,
                drainers,
                new RotationSchedule(recording, trace.path(), retention),
                syncer,
                this::trim);
        if (resumed) {
            drainers.resume();
        }
        // An earlier consumer may have been killed between freeing packets and updating the drain count.
        recording.rings().countDrain();
    }

    private final class ChunkListener implements ChunkSequence.Listener {
        @Override
        public long eventsWritten() {
            return drainers.events();
        }

        @Override
        public void finished(CtfDirectory chunk) {
            syncer.syncLater(chunk);
        }

        @Override
        public void disturbed(String message) {
            problems.gap(message);
        }
    }

    /**
     * Starts a trace in its own directory under {@code output}, or resumes the one that is there.
     *
     * @param problems told of failures from then on, on any thread
     */
    public static TraceWriter open(
            RecordingFiles recording, Path output, @Nullable Retention retention, Consumer<String> problems)
            throws IOException {
        TraceDirectory trace = TraceDirectory.open(output, recording);
        try {
            return new TraceWriter(recording, trace, Spool.at(output), retention, problems);
        } catch (IOException | RuntimeException e) {
            trace.close();
            throw e;
        }
    }

    @Override
    public Path directory() {
        return trace.path();
    }

    @Override
    public boolean isBroken() {
        return broken;
    }

    /** Makes one pass over the rings that no other thread is draining, and returns the packets written. */
    public int drain() {
        long nowNs = System.nanoTime();
        if (broken || nowNs - nextTryNs < 0 || isIdle(nowNs)) {
            return 0;
        }
        int packets = 0;
        try {
            try {
                packets = rotator.isPending() ? 0 : drainIfCommitted();
            } finally {
                maintainUnlessLocked(nowNs);
            }
        } catch (IOException e) {
            if (!isNewDisturbance()) {
                nextTryNs = nowNs + CHECK_PERIOD_NS;
                if (checkIntact()) {
                    problems.retryLater(e);
                }
            }
        }
        return packets;
    }

    /** How many threads are in a pass. */
    int threadsDraining() {
        return passes.getReadLockCount();
    }

    /** Like {@link #finish}, but if something cannot be written it throws, and leaves the rings for another attempt. */
    Summary finishOrKeep() throws IOException {
        end();
        drainers.noteWritersGone();
        chunks.allowPastLimit();
        try {
            recording.checkIntact();
            rotator.rotateIfChangedExternally();
            drainers.drainCommitted();
        } catch (IOException e) {
            release();
            throw e;
        }
        return finishEnded();
    }

    /** What cannot be written is counted as lost. */
    @Override
    public Summary finish() {
        endInAnyState();
        return finishEnded();
    }

    @Override
    public void suspend() {
        endInAnyState();
        if (!broken && checkIntact()) {
            problems.attempt(() -> {
                rotator.rotateIfChangedExternally();
                drainers.drainCommitted();
                chunks.updateLosses();
            });
        }
        release();
    }

    /** Takes no lock, since a daemon calls it for every recording many times a second. */
    private boolean isIdle(long nowNs) {
        return !rotator.hasWork()
                && nowNs - nextMaintenanceNs < 0
                && recording.rings().commitCount() == drainers.drainedCommits();
    }

    private void endInAnyState() {
        if (broken || !checkIntact()) {
            endBroken();
        } else {
            end();
        }
    }

    private void end() {
        maintenance.lock();
        try {
            ended = true;
            passes.asWriteLock().lock();
        } finally {
            maintenance.unlock();
        }
    }

    /** JDK 17 throws a SIGBUS's InternalError asynchronously, so a pass that hit one may never release its locks. */
    private void endBroken() {
        ended = true;
        long startNs = System.nanoTime();
        while (passes.tryWriteLock() == 0 && System.nanoTime() - startNs < CHECK_PERIOD_NS) {
            BackgroundThreads.pause(CHECK_PERIOD_NS / 100);
        }
    }

    private void release() {
        syncer.finish();
        problems.attempt(trace::close);
    }

    private Summary finishEnded() {
        if (broken || !checkIntact()) {
            release();
            return new Summary(trace.path(), drainers.events(), Map.of(), 0, metadataUpdater.types(), false);
        }
        problems.attempt(rotator::rotateIfChangedExternally);
        problems.attempt(metadataUpdater::update);
        chunks.allowPastLimit();
        drainers.noteWritersGone();
        drainers.drainToEnd();
        problems.attempt(rotator::rotateIfChangedExternally);
        problems.attempt(trace::freeReserve);
        problems.attempt(chunks::finishLosses);
        syncer.finish();
        syncer.syncNow(chunks.ctf());
        long[] bytes = {0};
        problems.attempt(() -> bytes[0] = chunks.bytes());
        long events = drainers.events() - recording.rings().losses().total(LossCause.DELETED);
        Summary summary = new Summary(
                trace.path(), events, chunks.losses(), bytes[0], metadataUpdater.types(), problems.isIntact());
        problems.attempt(() -> {
            trace.saveSummary(summary.describe());
            trace.sync();
        });
        try {
            recording.remove();
        } catch (IOException e) {
            problems.reportIncomplete(
                    "cannot remove the rings in " + recording.path() + ": " + PrivateFiles.describe(e));
        }
        release();
        trim();
        return summary;
    }

    private int drainIfCommitted() throws IOException {
        long pass = passes.tryReadLock();
        if (pass == 0) {
            return 0;
        }
        try {
            return drainers.pass();
        } catch (IOException e) {
            // Asked under the lock, before a rotation can mend it. That rotation reports it, or its own failure.
            if (chunks.inspect()) {
                return 0;
            }
            throw e;
        } finally {
            passes.unlockRead(pass);
        }
    }

    private void maintainUnlessLocked(long nowNs) throws IOException {
        if (!maintenance.tryLock()) {
            return;
        }
        try {
            nextMaintenanceNs = nowNs + CHECK_PERIOD_NS;
            long commits = drainers.drainedCommits();
            boolean idle = commits >= 0 && commits == checkedCommits;
            if (!ended && nowNs - checkedNs >= (idle ? IDLE_CHECK_PERIOD_NS : CHECK_PERIOD_NS)) {
                checkedNs = nowNs;
                checkedCommits = commits;
                recording.checkIntact();
                chunks.inspectIfChanged();
                chunks.updateLosses();
                reportFloor();
            }
            if (!ended) {
                rotator.rotateIfDue(passes);
            }
        } finally {
            maintenance.unlock();
            syncer.start();
        }
    }

    private void reportFloor() {
        try {
            if (drainers.drainedCommits() != recording.rings().commitCount()) {
                chunks.checkFloor();
            }
        } catch (IOException reached) {
            problems.retryLater(reached);
        }
    }

    private boolean isNewDisturbance() {
        try {
            return !chunks.wasChangedExternally() && chunks.inspect();
        } catch (IOException unreadable) {
            return false;
        }
    }

    private void trim() {
        if (retention != null) {
            retention.apply();
        }
    }

    private boolean checkIntact() {
        try {
            recording.checkIntact();
            return true;
        } catch (IOException e) {
            broken = true;
            problems.damage(e.getMessage() + ", so the trace in " + trace.path() + " ends here");
            return false;
        }
    }
}
