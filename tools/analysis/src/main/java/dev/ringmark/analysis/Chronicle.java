package dev.ringmark.analysis;

/** Prepares Chronicle Bytes, which must not report its use, log, or make the JVM warn. */
public final class Chronicle {
    private Chronicle() {}

    /** Comes before the first use of any of its classes. */
    public static void configure() {
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
    }

    /** Whether the JVM lets it map files, as the manifest of the tools' jar arranges. */
    public static boolean canMap() {
        return Object.class.getModule().isOpen("sun.nio.ch", Chronicle.class.getModule());
    }
}
