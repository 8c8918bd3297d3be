package dev.ringmark.consumer;

import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.format.SnapshotCause;
import dev.ringmark.format.SnapshotCause.Reason;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.SavedPackets;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.SiblingRecordings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots of rings that are being overwritten. Any process may create one and take a snapshot; only the holder
 * of the consumer lock serves triggers and finishes the recording. Between snapshots it does no disk I/O.
 */
public final class FlightRecorder implements RingConsumer {
    private final RecordingFiles recording;
    private final Path output;
    private final Consumer<String> problems;
    private final MetadataUpdater metadataUpdater;
    private final SnapshotWriter writer;
    private volatile boolean broken;
    private boolean ended;

    /** The snapshot for a trigger while it waits, and the requests that it serves. */
    private @Nullable PendingSnapshot triggered;

    private long trigger;
    private long siblingTrigger;

    public FlightRecorder(
            RecordingFiles recording, Path output, @Nullable Retention retention, Consumer<String> problems) {
        this.recording = recording;
        this.output = output;
        this.problems = problems;
        metadataUpdater = new MetadataUpdater(recording);
        writer = new SnapshotWriter(recording, output, retention, metadataUpdater, problems);
    }

    /** One that writes where the recording's own consumer does, within its limits on size and age. */
    public static FlightRecorder inPlace(RecordingFiles recording, Consumer<String> problems) {
        RecordingInfo info = recording.info();
        Retention retention =
                Retention.of(info.output(), info.family(), info.options().storage(), problems);
        return new FlightRecorder(recording, info.output(), retention, problems);
    }

    public RecordingFiles recording() {
        return recording;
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
     * A snapshot for {@link PendingSnapshot#takeAll}.
     *
     * @param waitsForService whether to ask the service for a state dump, and to wait for that and for its late events
     */
    public PendingSnapshot prepareSnapshot(Reason reason, boolean waitsForService) {
        return new PendingSnapshot(this, recording.rings(), reason, null, waitsForService);
    }

    /** Takes one snapshot of this instance alone, for a daemon that leaves it running. */
    public Summary snapshot(boolean waitsForService) throws IOException {
        PendingSnapshot snapshot = prepareSnapshot(Reason.DAEMON, waitsForService);
        PendingSnapshot.takeAll(List.of(snapshot));
        return snapshot.result();
    }

    /**
     * Advances the snapshot for a trigger that has fired, and returns it once it is taken. Call it again soon while
     * {@link #isServingTrigger}. A failure is reported, and not retried.
     */
    public synchronized @Nullable Summary serveTrigger() {
        RingFile rings = recording.rings();
        if (ended || broken || (triggered == null && !rings.hasPendingTrigger())) {
            return null;
        }
        if (triggered == null) {
            boolean hasAskedSiblings = SiblingRecordings.passTriggerOn(recording);
            trigger = rings.triggers().latest();
            siblingTrigger = rings.siblingTriggers().latest();
            triggered = prepareForTrigger();
            if (hasAskedSiblings) {
                // This thread may serve them too. They can then save their packets before it waits for an fsync.
                return null;
            }
        }
        PendingSnapshot snapshot = triggered;
        boolean isOver = true;
        try {
            isOver = snapshot.advance();
            return isOver ? snapshot.result() : null;
        } catch (IOException e) {
            problems.accept("cannot take a trigger's snapshot: " + PrivateFiles.describe(e));
            return null;
        } finally {
            if (isOver) {
                dropTriggered();
                rings.triggers().serve(trigger);
                rings.siblingTriggers().serve(siblingTrigger);
            }
        }
    }

    public synchronized boolean isServingTrigger() {
        return triggered != null && !broken;
    }

    synchronized void checkRunning() throws IOException {
        if (ended) {
            throw new IOException("the recording has ended");
        }
        recording.checkIntact();
    }

    synchronized void savePackets(SavedPackets saved) {
        writer.savePackets(saved);
    }

    synchronized Summary saveSnapshot(SavedPackets saved, SnapshotCause cause) throws IOException {
        checkRunning();
        return writer.write(saved, cause);
    }

    void reportLateEventsMissing(long waitedSeconds) {
        problems.accept("process " + recording.info().origin().pid() + " has not delivered the JVM's latest events in "
                + waitedSeconds + " s, so its snapshot lacks them; it may be suspended or overloaded");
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
        try {
            // Before the header is read: touching a file that was cut short would fault.
            recording.checkIntact();
            PendingSnapshot last = triggered;
            if (last == null) {
                last = recording.rings().hasPendingTrigger() ? prepareForTrigger() : prepareSnapshot(Reason.END, false);
            }
            return writer.writeLastAndRemoveRings(last.saved, last.cause());
        } finally {
            dropTriggered();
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
        dropTriggered();
    }

    private PendingSnapshot prepareForTrigger() {
        RingFile rings = recording.rings();
        return rings.triggers().isPending()
                ? new PendingSnapshot(this, rings, Reason.TRIGGER, FiredTriggers.last(recording, metadataUpdater), true)
                : new PendingSnapshot(this, rings, Reason.SIBLING, FiredTriggers.lastAmongSiblings(recording), true);
    }

    private void dropTriggered() {
        if (triggered != null) {
            triggered.saved.close();
            triggered = null;
        }
    }
}
