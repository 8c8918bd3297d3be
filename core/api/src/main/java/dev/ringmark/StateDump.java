package dev.ringmark;

import dev.ringmark.spi.Recorder;

/**
 * Puts into each trace the state that was built up before it began.
 *
 * <pre>{@code
 * StateDump.register(() -> pools.forEach(pool -> POOL.mark(pool.name(), pool.size())));
 * }</pre>
 */
public final class StateDump {
    private StateDump() {}

    /**
     * Registers a callback that runs when a recording starts, and whenever its consumer asks. If a recording is already
     * running, it also runs now. It emits ordinary events, and may be called on any thread. What it throws is reported
     * once.
     */
    public static Attachment register(Runnable callback) {
        return Recorder.get().addStateDump(callback);
    }
}
