package dev.ringmark.daemon.kernel;

/** The clock on which the kernel stamps perf records: the monotonic one, outside any time namespace. */
final class KernelClock {
    private static final long OWN_OFFSET_NS = TargetProcess.clockOffsetOf(ProcFiles.SELF);

    private KernelClock() {}

    static long nowNs() {
        return System.nanoTime() - OWN_OFFSET_NS;
    }
}
