package dev.ringmark.consumer;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.DamagedRingException;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingReader;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;

/**
 * Makes a trace of one recording's rings. Any number of threads may call {@link #drain} at once. It holds nothing that
 * a writer needs: when it is slow or the disk fails, the rings fill and the writers count their losses.
 */
public final class TraceWriter {
    private static final long LOSS_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long RETRY_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Loaded with this class, because a container may close the class loader before the trace is finished. */
    static final List<Class<?>> NEEDED_LATER =
            List.of(Summary.class, Step.class, Packet.class, PacketHeaders.Place.class, ByteSizes.class);

    private final RecordingFiles recording;
    private final TraceDirectory trace;
    private final Declarations declarations;
    private final Consumer<String> problems;
    private final List<EventStream> eventStreams = new ArrayList<>();
    private final List<LossStream> lossStreams = new ArrayList<>();
    private final ReentrantLock lossLock = new ReentrantLock();
    private final AtomicBoolean failureReported = new AtomicBoolean();
    private final AtomicBoolean damageReported = new AtomicBoolean();
    private volatile long nextLossCheckNs = System.nanoTime();
    private volatile long nextTryNs = System.nanoTime();
    private volatile boolean intact = true;

    /** Each pass holds the read lock. {@link #finish} takes the write lock and keeps it, since the rings then go. */
    private final StampedLock passes = new StampedLock();

    private TraceWriter(RecordingFiles recording, TraceDirectory trace, Consumer<String> problems) {
        this.recording = recording;
        this.trace = trace;
        this.problems = problems;
        declarations = new Declarations(recording.catalog(), recording.rings().spanFlags(), trace);
        RingFile rings = recording.rings();
        PacketHeaders headers = new PacketHeaders(recording.info().traceId());
        long latestValidNs =
                Long.MAX_VALUE - Math.max(0, recording.info().origin().epochOffsetNs()) - 1;
        for (int i = 0; i < rings.plan().rings(); i++) {
            StreamFile file = trace.stream("ring-" + StreamFile.digits(i, 3));
            eventStreams.add(new EventStream(i, new RingReader(rings, i), file, headers, declarations, latestValidNs));
        }
        for (LossCause cause : LossCause.values()) {
            lossStreams.add(
                    new LossStream(cause, rings, trace.stream("lost-" + cause.label()), headers, latestValidNs));
        }
    }

    /**
     * Starts an empty trace in a new directory under {@code output}.
     *
     * @param problems told once of each kind of failure from then on, on any thread
     */
    public static TraceWriter create(RecordingFiles recording, Path output, Consumer<String> problems)
            throws IOException {
        TraceDirectory trace = TraceDirectory.create(
                output, recording.info(), recording.rings().startTimeNs());
        return new TraceWriter(recording, trace, problems);
    }

    public Path directory() {
        return trace.path();
    }

    /** Makes one pass over the rings that no other thread is draining, and returns the packets written. */
    public int drain() {
        long nowNs = System.nanoTime();
        long pass = nowNs - nextTryNs < 0 ? 0 : passes.tryReadLock();
        if (pass == 0) {
            return 0;
        }
        int packets = 0;
        try {
            for (EventStream stream : eventStreams) {
                packets += drainUnlessTaken(stream);
            }
            if (nowNs - nextLossCheckNs >= 0) {
                nextLossCheckNs = nowNs + LOSS_PERIOD_NS;
                updateLossesUnlessTaken();
            }
        } catch (IOException e) {
            nextTryNs = nowNs + RETRY_PERIOD_NS;
            reportFailure(e);
        } finally {
            passes.unlockRead(pass);
        }
        return packets;
    }

    /**
     * Writes everything that is left and removes the rings, once they are closed or their service is dead. What cannot
     * be written is counted as lost. Call it once.
     */
    public Summary finish() {
        passes.asWriteLock().lock();
        attempt(declarations::update);
        long events = 0;
        long bytes = trace.metadataBytes();
        for (EventStream stream : eventStreams) {
            drainToEnd(stream);
            attempt(stream::close);
            events += stream.events();
            bytes += stream.bytes();
        }
        attempt(trace::freeReserve);
        if (!trace.exists()) {
            intact = false;
            failureReported.set(true);
            problems.accept(trace.path() + " was deleted or moved while it was being written");
        }
        Map<LossCause, Long> losses = new EnumMap<>(LossCause.class);
        for (LossStream stream : lossStreams) {
            attempt(stream::update);
            attempt(stream::close);
            losses.put(stream.cause(), stream.total());
            bytes += stream.bytes();
        }
        Summary summary = new Summary(trace.path(), events, losses, bytes, declarations.names(), intact);
        attempt(() -> trace.saveSummary(summary));
        attempt(trace::close);
        try {
            recording.remove();
        } catch (IOException e) {
            problems.accept("cannot remove the rings in " + recording.path() + ": " + PrivateFiles.describe(e));
        }
        return summary;
    }

    private int drainUnlessTaken(EventStream stream) throws IOException {
        if (!stream.hasPackets() || !stream.lock.tryLock()) {
            return 0;
        }
        try {
            return stream.drain();
        } catch (DamagedRingException e) {
            abandonDamaged(stream, e);
            return 0;
        } finally {
            stream.lock.unlock();
        }
    }

    private void updateLossesUnlessTaken() throws IOException {
        if (lossLock.tryLock()) {
            try {
                for (LossStream stream : lossStreams) {
                    stream.update();
                }
            } finally {
                lossLock.unlock();
            }
        }
    }

    private void drainToEnd(EventStream stream) {
        try {
            stream.drainToEnd();
            return;
        } catch (DamagedRingException e) {
            abandonDamaged(stream, e);
        } catch (IOException e) {
            intact = false;
            reportFailure(e);
        }
        RingFile rings = recording.rings();
        rings.losses().add(LossCause.NOT_WRITTEN, stream.eventsLeft(), rings.heartbeatNs());
    }

    /** The ring is left to fill. What it holds at the end is counted then. */
    private void abandonDamaged(EventStream stream, DamagedRingException e) {
        intact = false;
        stream.markDamaged(e);
        if (damageReported.compareAndSet(false, true)) {
            problems.accept("ring " + stream.index() + " in " + recording.path() + " is damaged and is left out from"
                    + " here on: " + e.getMessage());
        }
    }

    private void attempt(Step step) {
        try {
            step.run();
        } catch (IOException e) {
            intact = false;
            reportFailure(e);
        }
    }

    private void reportFailure(IOException e) {
        if (failureReported.compareAndSet(false, true)) {
            problems.accept("cannot write the trace: " + PrivateFiles.describe(e)
                    + "; events wait in the rings, and those that do not fit are counted as lost");
        }
    }

    private interface Step {
        void run() throws IOException;
    }
}
