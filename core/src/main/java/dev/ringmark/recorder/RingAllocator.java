package dev.ringmark.recorder;

import dev.ringmark.format.TraceOrigin;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.rundir.LiveInstance;
import dev.ringmark.rundir.Platform;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RecordingOptions;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** This instance's presence in the run directory, where it creates rings. Guarded by {@link Recordings}. */
final class RingAllocator {
    private static final String RECORD_ENDED = "the ringmark command that launched this process has ended";

    private final Settings settings;
    private final Reports reports;
    private final SystemClock clock = new SystemClock();
    private final UUID instanceId = Platform.randomId();
    private @Nullable LiveInstance instance;

    RingAllocator(Settings settings, Reports reports) {
        this.settings = settings;
        this.reports = reports;
    }

    RingRecording allocateRequested(String name) throws IOException {
        RunDirectory run = openRunDirectory();
        RecordingOptions options;
        try {
            options = run.readRequest(name);
        } catch (NoSuchFileException e) {
            throw new IOException(RECORD_ENDED + ", or uses another run directory than " + run.path(), e);
        } catch (IOException e) {
            throw new IOException(
                    "cannot read the request of the ringmark command that launched this process: "
                            + PrivateFiles.describe(e),
                    e);
        }
        RingRecording recording = allocate(run, name, Platform.randomId(), options, null);
        // The consumer withdraws its request before it looks for rings a last time, so it may have missed these.
        if (!run.hasRequest(name)) {
            recording.files().rings().abandon();
            recording.files().remove();
            leaveIfDrained();
            throw new IOException(RECORD_ENDED);
        }
        return recording;
    }

    RingRecording allocateOwn(Path output, RecordingOptions options) throws IOException {
        UUID traceId = Platform.randomId();
        return allocate(openRunDirectory(), traceId.toString(), traceId, options, output);
    }

    /** Removes this instance's directory unless a recording in it waits for its consumer, and says whether it is gone. */
    boolean leaveIfDrained() {
        try {
            if (instance != null && !instance.closeIfDrained()) {
                return false;
            }
        } catch (IOException e) {
            reports.add("cannot clean up the run directory: " + PrivateFiles.describe(e));
        }
        instance = null;
        return true;
    }

    private RingRecording allocate(
            RunDirectory run, String name, UUID traceId, RecordingOptions options, @Nullable Path output)
            throws IOException {
        RingPlan plan = RingPlan.forSize(options.bufferBytes());
        try {
            run.checkRoom(plan);
            if (instance == null) {
                instance = run.createInstance(instanceId.toString());
            }
            RecordingInfo info = new RecordingInfo(traceId, origin(), output);
            RecordingFiles files = instance.createRecording(name, info, plan, clock.nowNs());
            return new RingRecording(files, options, new RingSet(files.rings(), options.buffers(), clock), reports);
        } catch (IOException e) {
            leaveIfDrained();
            // Also when another process took the room meanwhile, the figures say more than the system's error.
            run.checkRoom(plan);
            throw new IOException("cannot create rings in " + run.path() + ": " + PrivateFiles.describe(e), e);
        }
    }

    /** Opened anew each time, since it may have been removed or replaced. */
    private RunDirectory openRunDirectory() throws IOException {
        Path configured = settings.runDirectory();
        return RunDirectory.open(configured == null ? Platform.defaultRunDirectory() : configured);
    }

    private TraceOrigin origin() {
        UUID bootId = Platform.bootId();
        return new TraceOrigin(
                instanceId.toString(),
                settings.service(),
                settings.labels(),
                Platform.hostName(),
                ProcessHandle.current().pid(),
                bootId == null ? instanceId : bootId,
                clock.epochOffsetNs(InstantSource.system()));
    }
}
