package dev.ringmark.daemon.services;

import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** An instance that was alive when it was found. */
public record RunningService(InstanceDirectory directory, InstanceInfo info) {
    /** More digits than any process id has, so that the two are never confused. */
    static final int SHORT_ID_CHARS = 8;

    /** The start of an instance's id, as it is shown and typed. */
    public static String shortId(String id) {
        return id.substring(0, Math.min(id.length(), SHORT_ID_CHARS));
    }

    /** The recordings that it is writing to. One that ends meanwhile is left out. */
    public List<RecordingInfo> recordings() throws IOException {
        List<RecordingInfo> open = new ArrayList<>();
        for (RecordingDirectory recording : directory.recordings()) {
            try {
                if (!recording.counters().closed()) {
                    open.add(recording.info());
                }
            } catch (IOException endedOrDamaged) {
                // Its consumer reports damage.
            }
        }
        open.sort(Comparator.comparing(RecordingInfo::name));
        return open;
    }

    /** As in {@code shop (pid 42)}. */
    public String describe() {
        return describe(info.service(), info.pid());
    }

    public static String describe(RecordingInfo recording) {
        return describe(recording.origin().service(), recording.origin().pid());
    }

    private static String describe(String service, long pid) {
        return service + " (pid " + pid + ")";
    }
}
