package dev.ringmark.daemon.kernel;

import dev.ringmark.options.KernelSource;
import dev.ringmark.os.Platform;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out, before a recording starts, whether this process will get the kernel's events. */
public final class KernelAccess {
    private KernelAccess() {}

    /** Throws, and names what would help, if it cannot read that source for the processes that the selector names. */
    public static void check(@Nullable KernelSource source, ServiceSelector selector) throws IOException {
        if (source == null) {
            return;
        }
        PerfEvents events = source == KernelSource.SCHED ? PerfEvents.load() : null;
        List<String> identities =
                selector.processes().isEmpty() ? List.of(Platform.processIdentity()) : selector.processes();
        for (String identity : identities) {
            TargetProcess process = TargetProcess.find(identity);
            if (process != null && events != null) {
                events.checkAccess(process);
            } else if (process != null) {
                RunQueueSource.checkAccess(process);
            }
        }
    }
}
