package dev.ringmark.recording;

import dev.ringmark.recorder.Instance;
import java.io.IOException;
import java.util.List;

/** Operations on all recordings of this copy of Ringmark, whoever started them. */
public final class Ringmark {
    private Ringmark() {}

    /**
     * Takes a snapshot of every flight recorder that is recording this process, such as one from the settings or from
     * {@code ringmark start}. The result is empty if there is none. Each copy of Ringmark in the process, such as the
     * agent, gives its own summary. If the JVM's events are recorded, it waits about a second for them.
     */
    public static List<RecordingSummary> snapshot() throws IOException {
        return Instance.get().snapshotAll().stream().map(RecordingSummary::new).toList();
    }

    /**
     * Ends all recordings of this copy for good, with its threads, shutdown hooks and files, so that its class loader
     * can be collected. Call it when an application that bundles Ringmark is undeployed; a process that exits need not.
     */
    public static void shutdown() {
        Instance.get().shutDown();
    }
}
