package dev.ringmark.daemon.record;

import dev.ringmark.consumer.TraceWriter;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.ring.WhenFull;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.LiveInstance;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Drains a tiny recording of its own, so that this JVM has loaded and JIT-compiled the consumer before a program
 * starts. If the program keeps every core busy from the start, warming up later takes so long that its rings fill.
 */
public final class ConsumerWarmUp {
    private static final String NAME = "rehearsal";
    private static final String FORMAT = "a %d b %f c %b d %s";

    /** Enough for the JIT compiler's first tier. */
    private static final int PACKETS = 300;

    private ConsumerWarmUp() {}

    public static void run(RunDirectory run) {
        UUID id = Platform.randomId();
        Path scratch = run.path().resolve("." + NAME + "-" + id);
        try {
            try {
                recordAndDrain(RunDirectory.open(scratch), id);
            } finally {
                PrivateFiles.deleteTree(scratch);
            }
        } catch (IOException noRoom) {
            // The warm-up is only an optimization. The service will hit the same error, and report it.
        }
    }

    private static void recordAndDrain(RunDirectory run, UUID id) throws IOException {
        RecordingInfo info = new RecordingInfo(
                id,
                new TraceOrigin(NAME, NAME, "", NAME, 0, id, 0),
                NAME,
                Drainer.COMMAND,
                run.path(),
                "",
                RecordingOptions.DEFAULTS);
        LiveInstance instance = run.createInstance(InstanceInfo.ofThisProcess(NAME, ""));
        try {
            RecordingFiles files = instance.createRecording(NAME, info, RingPlan.forSize(RingPlan.MIN_BYTES), 0);
            files.catalog()
                    .append(List.of(RecordedType.plain(new EventType(
                            0, NAME, FORMAT, MarkerFormat.parse(FORMAT).fields()))));
            RingSet rings = new RingSet(files.rings(), RingChoice.PER_CORE, WhenFull.DISCARD, new SystemClock());
            rings.countLoss(LossCause.RINGS_FULL);
            for (InstanceDirectory found : run.instances()) {
                drain(rings, TraceWriter.open(found.recording(NAME).open(), run.path(), null, problem -> {}));
            }
        } finally {
            instance.close();
        }
    }

    private static void drain(RingSet rings, TraceWriter writer) {
        for (int i = 0; i < PACKETS; i++) {
            RingWriter ring = rings.claim(0, 0);
            if (ring != null) {
                ring.publish(ring.fieldsOffset());
            }
            rings.flush();
            rings.flush();
            writer.drain();
        }
        writer.finish();
    }
}
