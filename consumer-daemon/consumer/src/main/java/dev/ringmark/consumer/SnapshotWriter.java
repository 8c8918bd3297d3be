package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.DiskFloor;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.SnapshotCause;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Parking;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.LastTrigger;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.RingCopier;
import dev.ringmark.ring.SavedPackets;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.SiblingRecordings;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts a flight recorder's snapshots on disk, under the lock that keeps its rings in place. Not thread-safe. */
@SuppressWarnings("try") // A lock is held, not used.
final class SnapshotWriter {
    private static final long OTHER_SNAPSHOT_WAIT_NS = TimeUnit.SECONDS.toNanos(30);

    /** Loaded eagerly, for the reason given in {@link TraceWriter}. */
    static final List<Class<?>[]> NEEDED_LATER = List.of(
            Snapshot.class.getNestMembers(),
            SavedPackets.class.getNestMembers(),
            TraceDirectory.class.getNestMembers(),
            PacketHeaders.class.getNestMembers(),
            SnapshotCause.class.getNestMembers(),
            LastTrigger.class.getNestMembers(),
            new Class<?>[] {
                RingCopier.class,
                PendingSnapshot.class,
                FiredTriggers.class,
                SiblingRecordings.class,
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
    private final MetadataUpdater metadataUpdater;
    private final Consumer<String> problems;

    SnapshotWriter(
            RecordingFiles recording,
            Path output,
            @Nullable Retention retention,
            MetadataUpdater metadataUpdater,
            Consumer<String> problems) {
        this.recording = recording;
        this.output = output;
        this.retention = retention;
        this.metadataUpdater = metadataUpdater;
        this.problems = problems;
    }

    /** Without room for them it saves none, and the snapshot counts what is overwritten meanwhile. */
    void savePackets(SavedPackets saved) {
        try (FileLocks.Held _lock = lock()) {
            recording.checkIntact();
            OutputDirectory.prepare(output);
            DiskFloor floor =
                    new DiskFloor(output, recording.info().options().storage().minFree());
            if (floor.room() > recording.rings().plan().fileBytes()) {
                saved.saveNew(recording.rings(), output);
            }
        } catch (IOException e) {
            // If the cause lasts, the snapshot hits it too, and reports it.
        }
    }

    Summary write(SavedPackets saved, SnapshotCause cause) throws IOException {
        try (FileLocks.Held _lock = lock()) {
            return saveWhatFits(false, saved, cause);
        }
    }

    Summary writeLastAndRemoveRings(SavedPackets saved, SnapshotCause cause) throws IOException {
        try (FileLocks.Held _lock = lock()) {
            Summary summary = saveWhatFits(true, saved, cause);
            recording.remove();
            return summary;
        }
    }

    /** The saved packets take room on the same disk, which may have enough only without them. */
    private Summary saveWhatFits(boolean last, SavedPackets saved, SnapshotCause cause) throws IOException {
        try {
            return save(last, saved, cause);
        } catch (IOException e) {
            if (saved.isEmpty()) {
                throw e;
            }
            saved.close();
            return save(last, saved, cause);
        }
    }

    private Summary save(boolean last, SavedPackets saved, SnapshotCause cause) throws IOException {
        recording.checkIntact();
        Spool spool = Spool.at(output);
        if (spool != null) {
            spool.checkRoom(
                    TraceDirectory.pathFor(output, recording),
                    last ? recording.rings().plan().fileBytes() : 0);
        }
        Snapshot snapshot = new Snapshot(recording, saved);
        try (TraceDirectory trace = TraceDirectory.open(output, recording)) {
            CtfDirectory before = trace.lastCtfDirectory();
            int number = before == null ? 1 : before.number() + 1;
            // Measured before the rename, since a spool's sender may delete it right after.
            long[] bytes = {0};
            CtfDirectory ctf = trace.add(false, number, draft -> {
                snapshot.writeTo(draft, metadataUpdater, cause);
                CtfDirectory whole = new CtfDirectory(draft, false, number);
                if (recording.info().options().storage().compresses()) {
                    compress(whole);
                }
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

    private void compress(CtfDirectory draft) {
        try {
            SnapshotCompression.apply(draft);
        } catch (IOException e) {
            problems.accept("a snapshot is left uncompressed: " + PrivateFiles.describe(e));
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
}
