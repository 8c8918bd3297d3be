package dev.ringmark.daemon;

import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.InstanceInfo;

/** An instance that was alive when it was found. */
public record Service(InstanceDirectory directory, InstanceInfo info) {
    /** More digits than any process id has, so that the two are never confused. */
    static final int SHORT_ID_CHARS = 8;

    /** The start of an instance's id, as it is shown and typed. */
    public static String shortId(String id) {
        return id.substring(0, Math.min(id.length(), SHORT_ID_CHARS));
    }

    /** As in {@code shop (pid 42)}. */
    public String describe() {
        return info.service() + " (pid " + info.pid() + ")";
    }
}
