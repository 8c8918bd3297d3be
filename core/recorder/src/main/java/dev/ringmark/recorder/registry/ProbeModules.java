package dev.ringmark.recorder.registry;

import dev.ringmark.probe.ProbeModule;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.writer.FailureText;
import java.util.Iterator;
import java.util.ServiceLoader;

/** Installs the probe modules that Ringmark's class loader can see. */
public final class ProbeModules {
    /** A class loader that cannot read its service files may throw from every {@code hasNext}. */
    private static final int MAX_FAILURES = 100;

    private ProbeModules() {}

    public static void installAll(StderrMessages messages) {
        Iterator<ProbeModule> modules = ServiceLoader.load(ProbeModule.class, ProbeModule.class.getClassLoader())
                .iterator();
        for (int failures = 0; failures < MAX_FAILURES; ) {
            String name = "a probe module";
            try {
                if (!modules.hasNext()) {
                    return;
                }
                ProbeModule module = modules.next();
                name = "probe module " + module.getClass().getName();
                module.install();
            } catch (Throwable failure) {
                failures++;
                Throwable cause = failure.getCause();
                messages.addMistake(name + " failed: " + FailureText.describe(failure)
                        + (cause == null ? "" : ", because of " + FailureText.describe(cause)));
            }
        }
    }
}
