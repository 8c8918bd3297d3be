package dev.ringmark.analysis;

/** Configures Chronicle Bytes so that it sends no analytics, logs nothing, and causes no JVM warnings. */
public final class Chronicle {
    private Chronicle() {}

    /** Must be called before the first use of any Chronicle class. */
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
