package dev.ringmark.daemon.services;

import dev.ringmark.rundir.RecordingFiles;

/**
 * Watches a service's heartbeat, to tell when it has acted on a request. It touches only the ring file's header, which
 * stays when a recording ends.
 */
public final class HeartbeatWatch {
    /** A tick may have begun before the change, and the heartbeat of the next may come before it reads the requests. */
    private static final int FOR_A_CHANGE = 3;

    private final RecordingFiles recording;
    private long heartbeatNs;
    private int seen;

    public HeartbeatWatch(RecordingFiles recording) {
        this.recording = recording;
        heartbeatNs = recording.rings().heartbeatNs();
    }

    /** A service makes its rings before it switches events on, and ticks afterwards. */
    public static boolean hasBegun(RecordingFiles recording) {
        return recording.rings().heartbeatNs() != recording.rings().startTimeNs();
    }

    /**
     * Whether changes made before this watch was created are in effect, or no longer matter. Call it more often than
     * the service ticks.
     */
    public boolean hasAppliedChange() {
        long latestNs = recording.rings().heartbeatNs();
        seen += latestNs == heartbeatNs ? 0 : 1;
        heartbeatNs = latestNs;
        return seen >= FOR_A_CHANGE || recording.rings().isClosed();
    }
}
