package dev.ringmark.recorder.source;

/** Produces events for one recording. Its threads' names start with {@code ringmark-}, so that probes ignore them. */
public interface Source {
    /** Called once the rings are open. The recording counts as started when this returns; report failures as notes. */
    void start(SourceTarget target);

    /** Called twenty times a second, on the control thread. */
    default void tick() {}

    /**
     * Writes any pending events, and leaves no thread, file or instrumented code behind. It is called once, while the
     * rings are still open, and must return within a few seconds.
     *
     * @param exiting whether the JVM is exiting, and its other shutdown hooks have run
     */
    void stop(boolean exiting);
}
