package dev.ringmark.daemon.kernel;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How many descriptors and how much locked memory one service's perf events may take of this process's. */
final class KernelLimits {
    static final String MAX_EVENTS_PROPERTY = "ringmark.kernel.max.events";

    /** Of one service, inherited ones included. Each takes kernel memory, and a little time at its thread's switches. */
    static final int MAX_EVENTS = Integer.getInteger(MAX_EVENTS_PROPERTY, 65_536);

    /** Holds 100 ms of 200,000 switches a second. */
    private static final int MAX_BUFFER_BYTES = 1 << 20;

    private static final int MIN_BUFFER_BYTES = 32 << 10;
    private static final int MAX_TOTAL_BYTES = 16 << 20;
    private static final long UNLIMITED = 1L << 40;

    private static final Path LIMITS = ProcFiles.SELF.resolve("limits");

    private static long lockedBytes;
    private static int services;

    private KernelLimits() {}

    /** Leaves a quarter of the free ones, for traces, relays and other services. */
    static int descriptors() {
        String[] open = ProcFiles.SELF.resolve("fd").toFile().list();
        long free = limit("Max open files") - (open == null ? 0 : open.length);
        return (int) Math.min(MAX_EVENTS, free * 3 / 4);
    }

    /**
     * The size of each CPU's buffer, which the caller must {@link #release}. The kernel allows perf_event_mlock_kb for
     * each CPU, and then RLIMIT_MEMLOCK. Each service gets a smaller share of what is left, so that more still fit.
     */
    static synchronized int reserveBufferBytes(int cpus) {
        long perCpu = ProcFiles.number(Path.of("/proc/sys/kernel/perf_event_mlock_kb"), 0) * 1024;
        long left = perCpu * cpus + limit("Max locked memory") - lockedBytes;
        long share = Math.min(MAX_TOTAL_BYTES, left / (services + 2)) / cpus;
        int bytes = Integer.highestOneBit((int) Math.max(MIN_BUFFER_BYTES, Math.min(MAX_BUFFER_BYTES, share)));
        lockedBytes += (long) bytes * cpus;
        services++;
        return bytes;
    }

    static synchronized void release(int bufferBytes, int cpus) {
        lockedBytes -= (long) bufferBytes * cpus;
        services--;
    }

    static List<Integer> onlineCpus() throws IOException {
        Path file = Path.of("/sys/devices/system/cpu/online");
        String ranges = ProcFiles.text(file);
        if (!ranges.matches("\\d{1,5}([-,]\\d{1,5})*+")) {
            throw new IOException("cannot read the list of CPUs from " + file);
        }
        List<Integer> cpus = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            String[] ends = range.split("-", -1);
            for (int cpu = Integer.parseInt(ends[0]); cpu <= Integer.parseInt(ends[ends.length - 1]); cpu++) {
                cpus.add(cpu);
            }
        }
        return cpus;
    }

    private static long limit(String name) {
        List<String> softAndHard = ProcFiles.wordsAfter(name, LIMITS);
        return softAndHard.isEmpty() ? UNLIMITED : Math.min(UNLIMITED, ProcFiles.parse(softAndHard.get(0), UNLIMITED));
    }
}
