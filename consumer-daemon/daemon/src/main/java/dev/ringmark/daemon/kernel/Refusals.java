package dev.ringmark.daemon.kernel;

import dev.ringmark.daemon.process.Libc;
import java.io.IOException;
import java.nio.file.Path;

/** Words the failures of {@code perf_event_open}, with the setting or capability that would help. */
final class Refusals {
    private static final int MOST_PARANOID = 2;

    private Refusals() {}

    static IOException ofOwnProcess(int error) {
        long paranoid = ProcFiles.number(Path.of("/proc/sys/kernel/perf_event_paranoid"), MOST_PARANOID);
        boolean isDenied = error == Libc.EACCES || error == Libc.EPERM;
        if (isDenied && paranoid > MOST_PARANOID) {
            return refusal(
                    error,
                    "kernel.perf_event_paranoid is " + paranoid + "; set it to 2, or grant CAP_PERFMON (on Debian's"
                            + " and Ubuntu's kernels, CAP_SYS_ADMIN)");
        } else if (isDenied) {
            return refusal(
                    error,
                    "kernel.perf_event_paranoid allows it, so a seccomp profile or a security module forbids it;"
                            + " allow that call, or give the container CAP_PERFMON");
        } else if (error == Libc.ENOSYS || error == Libc.ENOENT || error == Libc.EINVAL) {
            return refusal(error, "it needs Linux 4.17 with CONFIG_PERF_EVENTS, and no seccomp profile that hides it");
        }
        return ofResources(error);
    }

    static IOException ofOtherProcess(int error, int pid) {
        return error == Libc.EACCES || error == Libc.EPERM
                ? refusal(
                        error,
                        "process " + pid + " has another user, group or more capabilities; run as it does, or with"
                                + " CAP_PERFMON")
                : ofResources(error);
    }

    private static IOException ofResources(int error) {
        return refusal(error, error == Libc.EMFILE ? "raise ulimit -n" : "--kernel run-queue does without it");
    }

    private static IOException refusal(int error, String advice) {
        return new IOException("the kernel refuses perf_event_open (" + Libc.strerror(error) + "): " + advice);
    }
}
