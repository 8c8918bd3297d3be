package dev.ringmark.recorder.control;

import dev.ringmark.consumer.LeftoverRings;
import dev.ringmark.cpu.NativeLibrary;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.WriterPath;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.options.StorageOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.Settings;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.RecordingClock;
import dev.ringmark.recorder.registry.RingRecording;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.SuspendAwareClock;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.LiveInstance;
import dev.ringmark.rundir.Liveness;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * This instance's entry in the run directory, where other processes find it and it creates its rings. Guarded by
 * {@link RecordingControl}.
 */
final class InstanceRegistration {
    private final Settings settings;
    private final StderrMessages messages;
    private final InstanceInfo info;

    /** Entries that were deleted externally. Their locks stay held, so consumers still see this instance as alive. */
    private final List<LiveInstance> deleted = new ArrayList<>();

    private @Nullable RunDirectory run;
    private @Nullable LiveInstance instance;
    private boolean predecessorsRecovered;
    private long renewedNs = System.nanoTime();

    InstanceRegistration(Settings settings, StderrMessages messages) {
        this.settings = settings;
        this.messages = messages;
        info = InstanceInfo.ofThisProcess(settings.service(), settings.labels(), settings.agent());
    }

    InstanceInfo info() {
        return info;
    }

    /** Checked again whenever this instance has no entry, since the directory may have been removed or replaced. */
    RunDirectory runDirectory() throws IOException {
        if (run == null || instance == null || !instance.exists()) {
            run = RunDirectory.open(settings.runDirectoryOrDefault());
        }
        return run;
    }

    /** Creates this instance's entry in the run directory, unless it exists. */
    LiveInstance enter() throws IOException {
        RunDirectory directory = runDirectory();
        if (instance != null && !instance.exists()) {
            LiveInstance before = instance;
            before.noteReplaced();
            instance = Files.isDirectory(before.directory().path()) ? before.restore(info) : null;
            deleted.add(before);
        }
        if (instance == null) {
            instance = directory.createInstance(info);
            messages.copyTo(instance.errors());
        }
        return instance;
    }

    RingRecording allocate(Request request) throws IOException {
        SuspendAwareClock clock = new SuspendAwareClock();
        return allocate(
                request.id(),
                clock,
                new RecordingInfo(
                        Platform.randomId(),
                        origin(clock),
                        request.name(),
                        request.drainer(),
                        request.output(),
                        request.family(),
                        request.options()));
    }

    RingRecording allocateOwn(String name, Path output, RecordingOptions options) throws IOException {
        UUID traceId = Platform.randomId();
        String family = "service " + info.service();
        SuspendAwareClock clock = new SuspendAwareClock();
        return allocate(
                traceId.toString(),
                clock,
                new RecordingInfo(traceId, origin(clock), name, Drainer.SERVICE, output, family, options));
    }

    void renewIfDue() {
        long nowNs = System.nanoTime();
        if (instance != null && nowNs - renewedNs >= Liveness.RENEWAL_NS) {
            renewedNs = nowNs;
            instance.renew();
        }
    }

    /** Releases the locks of the deleted entries. Call it once no recording that was made in one is left. */
    void forgetDeleted() {
        try {
            while (!deleted.isEmpty()) {
                deleted.remove(0).close();
            }
        } catch (IOException e) {
            messages.add("cannot close a lock file: " + PrivateFiles.describe(e));
        }
    }

    /** Deletes this instance's response to a request that is gone. */
    void forget(String requestId) throws IOException {
        if (instance != null) {
            instance.forget(requestId);
        }
    }

    /** Removes the small files of killed processes, which would otherwise pile up on a host without a daemon. */
    void sweep() {
        try {
            runDirectory().sweep();
        } catch (IOException sweptByAnother) {
            // The next process to start tries again.
        }
    }

    /**
     * Removes this instance's directory, unless a recording in it waits for its consumer.
     *
     * @param forGood whether to release the liveness lock even then, because no writer is left
     */
    void leave(boolean forGood) {
        try {
            messages.copyTo(null);
            if (instance != null && (instance.closeIfDrained() || forGood)) {
                instance.close();
                instance = null;
                forgetDeleted();
            }
        } catch (IOException e) {
            messages.add("cannot clean up the run directory: " + PrivateFiles.describe(e));
        }
    }

    private RingRecording allocate(String id, SuspendAwareClock clock, RecordingInfo recording) throws IOException {
        StorageOptions storage = recording.options().storage();
        RingPlan plan = recording.options().kernel() == null
                ? RingPlan.forSize(storage.bufferBytes())
                : RingPlan.withKernelRing(storage.bufferBytes());
        RunDirectory directory = runDirectory();
        recoverPredecessorsOnce(directory);
        directory.checkRoom(plan);
        WriterPath path = settings.nativePath() ? NativeLibrary.load() : WriterPath.TURNED_OFF;
        // Created first, so that the counter calibrates while the ring file is being zero-filled.
        RecordingClock stamps = new RecordingClock(storage.clock(), RecordingClock.Host.of(path), clock, messages);
        try {
            RecordingFiles files = enter().createRecording(id, recording, plan, clock.nowNs());
            try {
                files.rings().publishFlagsInstants();
                files.rings().publishStamping(stamps.stamping());
                RingSet rings = new RingSet(files.rings(), storage.buffers(), storage.whenFull(), stamps.forWriters());
                return new RingRecording(files, rings, stamps, messages);
            } catch (OutOfMemoryError e) {
                // A consumer may have them mapped already.
                files.rings().abandon();
                files.remove();
                throw e;
            }
        } catch (IOException e) {
            // If another process took the space meanwhile, this throws a more useful error than the system's.
            directory.checkRoom(plan);
            throw new IOException("cannot create rings in " + directory.path() + ": " + PrivateFiles.describe(e), e);
        }
    }

    /** Runs synchronously before the first rings: in a crash loop, a background thread might never finish. */
    private void recoverPredecessorsOnce(RunDirectory directory) {
        try {
            if (!predecessorsRecovered) {
                predecessorsRecovered = true;
                LeftoverRings.recover(directory, info.service(), messages::add);
            }
        } catch (IOException | InternalError e) {
            messages.add("cannot recover earlier runs: " + PrivateFiles.describe(e));
        }
    }

    private TraceOrigin origin(SuspendAwareClock clock) {
        UUID bootId = Platform.bootId();
        return new TraceOrigin(
                info.id(),
                info.service(),
                info.labels(),
                info.host(),
                info.pid(),
                bootId == null ? UUID.fromString(info.id()) : bootId,
                clock.epochOffsetNs(),
                info.process(),
                clock.uptimeOffsetNs());
    }
}
