package dev.ringmark.daemon.kernel;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** Samples each thread's total wait for a CPU from {@code /proc}, and writes what that has grown by. */
final class RunQueueSource implements EventSource {
    private static final long MIN_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long MAX_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    /** Many threads are sampled less often, so that it takes a few percent of a core at most. */
    private static final long PERIOD_NS_PER_THREAD = TimeUnit.MICROSECONDS.toNanos(500);

    private final TargetProcess process;
    private final ThreadTable threads;
    private long listedNs;
    private long nextSampleNs;
    private boolean isBehind;

    RunQueueSource(TargetProcess process, ThreadTable threads) throws IOException {
        this.process = process;
        this.threads = threads;
        checkAccess(process);
        listedNs = KernelClock.nowNs();
        for (int id : process.threads()) {
            KernelThread thread = threads.get(id);
            thread.runQueueNs = Math.max(0, process.runQueueNs(id));
            thread.runQueueReadNs = KernelClock.nowNs();
        }
    }

    static void checkAccess(TargetProcess process) throws IOException {
        if (process.runQueueNs(process.pid()) < 0 && process.hasThread(process.pid())) {
            throw new IOException("/proc/" + process.pid() + "/schedstat cannot be read; it needs a kernel with"
                    + " CONFIG_SCHED_INFO");
        }
    }

    @Override
    public long delayNs() {
        return 0;
    }

    @Override
    public long read(KernelEventWriter out, long untilNs, boolean flushes) {
        if (flushes || untilNs >= nextSampleNs) {
            isBehind = false;
            for (int id : process.threads()) {
                isBehind |= !sample(threads.get(id), out);
            }
            listedNs = untilNs;
            threads.matchByTime(untilNs);
            threads.forgetEnded(untilNs, ended -> {});
            long periodNs = threads.all().size() * PERIOD_NS_PER_THREAD;
            nextSampleNs = untilNs + Math.max(MIN_PERIOD_NS, Math.min(MAX_PERIOD_NS, periodNs));
        }
        return MIN_PERIOD_NS;
    }

    @Override
    public boolean isBehind() {
        return isBehind;
    }

    @Override
    public void finish(KernelEventWriter out, long untilNs) {
        // Samples are no events until they are written.
    }

    @Override
    public void close() {
        // It holds no descriptor.
    }

    /** If the ring is full it returns false, and the thread's next window is longer. */
    private boolean sample(KernelThread thread, KernelEventWriter out) {
        long totalNs = process.runQueueNs(thread.id);
        long nowNs = KernelClock.nowNs();
        long waitedNs = totalNs - thread.runQueueNs;
        if (thread.runQueueReadNs == 0) {
            thread.runQueueReadNs = listedNs;
        }
        // The kernel adds a wait once it is over, so it may have begun before the last sample.
        long sinceNs = Math.min(thread.runQueueReadNs, nowNs - waitedNs);
        if (waitedNs > 0 && !out.putRunQueue(thread, sinceNs, nowNs, waitedNs)) {
            return false;
        }
        thread.runQueueNs = totalNs < 0 ? thread.runQueueNs : totalNs;
        thread.runQueueReadNs = nowNs;
        return true;
    }
}
