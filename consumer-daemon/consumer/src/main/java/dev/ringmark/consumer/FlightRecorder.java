package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.DiskFloor;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Parking;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.RingCopier;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots of rings that are being overwritten. Any process may create one and take a snapshot; only the holder
 * of the consumer lock serves triggers and finishes the recording. Between snapshots it does no disk I/O.
 */
@SuppressWarnings("try") // A lock is held, not used.
public final class FlightRecorder implements RingConsumer {
    /** Two ticks of the service plus a quick callback. Short, since the oldest events are overwritten meanwhile. */
    private static final long STATE_DUMP_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long OTHER_SNAPSHOT_WAIT_NS = TimeUnit.SECONDS.toNanos(30);

    /** Loaded eagerly, for the reason given in {@link TraceWriter}. */
    static final List<Class<?>[]> NEEDED_LATER = List.of(
            Snapshot.class.getNestMembers(),
            TraceDirectory.class.getNestMembers(),
            PacketHeaders.class.getNestMembers(),
            new Class<?>[] {
                RingCopier.class,
                PacketWriter.class,
                LossStream.class,
                StreamFile.class,
                DiskFloor.class,
                Parking.class,
                CtfDirectory.class,
                Packet.class,
                Summary.class,
                Spool.class,
                KnownTypes.class,
                ByteSizes.class,
                OutputDirectory.class
            });

    private final RecordingFiles recording;
    private final Path output;
    private final @Nullable Retention retention;
    private final Consumer<String> problems;
    private final MetadataUpdater metadataUpdater;
    private volatile boolean broken;
    private boolean ended;

    public FlightRecorder(
            RecordingFiles recording, Path output, @Nullable Retention retention, Consumer<String> problems) {
        this.recording = recording;
        this.output = output;
        this.retention = retention;
        this.problems = problems;
        metadataUpdater = new MetadataUpdater(recording);
    }

    @Override
    public Path directory() {
        return TraceDirectory.pathFor(output, recording);
    }

    @Override
    public boolean isBroken() {
        return broken;
    }

    /**
     * Saves what the rings hold. The summary names the snapshot's own directory.
     *
     * @param askForState whether to ask a live service for a state dump first
     */
    public synchronized Summary snapshot(boolean askForState) throws IOException {
        if (ended) {
            throw new IOException("the recording has ended");
        }
        recording.checkIntact();
        if (askForState) {
            awaitStateDump();
        }
        try (FileLocks.Held _lock = lock()) {
            return save(false);
        }
    }

    /** Takes a snapshot if a trigger has fired, and returns it. A failure is reported, and not retried. */
    public synchronized @Nullable Summary serveTrigger() {
        if (ended || broken || !recording.rings().triggers().isPending()) {
            return null;
        }
        long fired = recording.rings().triggers().latest();
        try {
            return snapshot(true);
        } catch (IOException e) {
            problems.accept("cannot take a trigger's snapshot: " + PrivateFiles.describe(e));
            return null;
        } finally {
            recording.rings().triggers().serve(fired);
        }
    }

    /** Checks the ring file for damage, and reads the catalog early in case the run directory is wiped. */
    synchronized void maintain() {
        try {
            if (!ended && !broken) {
                recording.checkIntact();
            }
        } catch (IOException e) {
            broken = true;
            problems.accept(e.getMessage() + ", so there can be no snapshot of it");
        }
        try {
            if (!ended && !broken) {
                metadataUpdater.update();
            }
        } catch (IOException e) {
            // The next snapshot hits the same error, and reports it.
        }
    }

    /** Takes a last snapshot and removes the rings. If that fails they stay, for another attempt. */
    synchronized Summary finishOrKeep() throws IOException {
        ended = true;
        try (FileLocks.Held _lock = lock()) {
            Summary summary = save(true);
            recording.remove();
            return summary;
        }
    }

    @Override
    public Summary finish() {
        try {
            return finishOrKeep();
        } catch (IOException e) {
            problems.accept("cannot take the last snapshot: " + PrivateFiles.describe(e) + "; the rings stay in "
                    + recording.path() + " for 'ringmark recover'");
            return new Summary(directory(), 0, Map.of(), 0, metadataUpdater.types(), false);
        }
    }

    @Override
    public synchronized void suspend() {
        ended = true;
    }

    private Summary save(boolean last) throws IOException {
        recording.checkIntact();
        Spool spool = Spool.at(output);
        if (spool != null) {
            spool.checkRoom(directory(), last ? recording.rings().plan().fileBytes() : 0);
        }
        Snapshot snapshot = new Snapshot(recording);
        try (TraceDirectory trace = TraceDirectory.open(output, recording)) {
            CtfDirectory before = trace.lastCtfDirectory();
            int number = before == null ? 1 : before.number() + 1;
            // Measured before the rename, since a spool's sender may delete it right after.
            long[] bytes = {0};
            CtfDirectory ctf = trace.add(false, number, draft -> {
                snapshot.writeTo(draft, metadataUpdater);
                CtfDirectory whole = new CtfDirectory(draft, false, number);
                bytes[0] = whole.bytes();
                whole.sync();
            });
            if (spool != null) {
                spool.finishedCtfDirectory(bytes[0]);
            }
            if (snapshot.damage() != null) {
                problems.accept(snapshot.damage());
            }
            Summary summary = snapshot.summary(ctf.path(), bytes[0], metadataUpdater.types());
            if (last) {
                trace.saveSummary(summary.describe());
            }
            trace.sync();
            return summary;
        } finally {
            if (retention != null) {
                retention.apply();
            }
        }
    }

    /** Null if the run directory is gone. Then no other process can reach the rings. */
    private FileLocks.@Nullable Held lock() throws IOException {
        try {
            FileLocks.Held lock = recording.directory().lockForSnapshot(OTHER_SNAPSHOT_WAIT_NS);
            if (lock == null) {
                throw new IOException("another snapshot of " + recording.path() + " does not end");
            }
            return lock;
        } catch (NoSuchFileException gone) {
            return null;
        }
    }

    private void awaitStateDump() {
        RingFile rings = recording.rings();
        if (rings.hasStateDumps() && !rings.isClosed()) {
            long request = rings.stateDumps().request();
            long startNs = System.nanoTime();
            while (!rings.stateDumps().isServed(request) && System.nanoTime() - startNs < STATE_DUMP_WAIT_NS) {
                Parking.pause(POLL_NS);
            }
        }
    }
}
