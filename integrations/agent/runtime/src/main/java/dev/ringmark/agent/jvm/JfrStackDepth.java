package dev.ringmark.agent.jvm;

import dev.ringmark.agent.weaving.PackageOpener;
import jdk.jfr.FlightRecorder;

/** JFR keeps a stack's innermost 64 frames, which in recursive code such as a regular expression has none of the service's. */
final class JfrStackDepth {
    private static final int JFR_DEFAULT = 64;

    /** As many as an array of a trace holds. */
    private static final int WANTED = 1024;

    private JfrStackDepth() {}

    /**
     * Does what {@code jcmd JFR.configure stackdepth} does, unless the service has chosen a depth. Once JFR has started
     * it is too late: on JDK 17, threads would overrun the buffers that they have.
     */
    static void raise(PackageOpener opener) {
        try {
            ClassLoader loader = FlightRecorder.class.getClassLoader();
            Class<?> options = Class.forName("jdk.jfr.internal.Options", false, loader);
            opener.openPackageOf(options);
            // JFR starts under this lock.
            synchronized (Class.forName("jdk.jfr.internal.PlatformRecorder", false, loader)) {
                if (!FlightRecorder.isInitialized()
                        && options.getMethod("getStackDepth").invoke(null).equals(JFR_DEFAULT)) {
                    options.getMethod("setStackDepth", Integer.class).invoke(null, WANTED);
                }
            }
        } catch (ReflectiveOperationException | SecurityException anotherJdk) {
            // Then deep stacks are marked as truncated.
        }
    }
}
