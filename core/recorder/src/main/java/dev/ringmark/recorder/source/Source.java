package dev.ringmark.recorder.source;

/** Makes events for one recording. Its threads' names start with {@code ringmark-}, which keeps probes off them. */
public interface Source {
    /** The rings are open. The recording counts as begun when this returns; a failure is for a note. */
    void start(SourceTarget target);

    /** Twenty times a second, on the thread that tends all recordings. */
    default void tick() {}

    /**
     * Writes what is still owed, and then leaves no thread, file or changed code. It is called once, while the rings
     * are still open, and returns within a few seconds.
     *
     * @param exiting whether the JVM is ending, and its other shutdown hooks have run
     */
    void stop(boolean exiting);
}
