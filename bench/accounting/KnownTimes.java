import dev.ringmark.Marker;
import dev.ringmark.Span;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Runs spans that spin, sleep, block and are preempted, and prints what the kernel's own counters say of each as JSON. */
public final class KnownTimes {
    private static final Marker SPAN = Marker.define("known", "shape %s round %d");
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long STEP_NS = 20_000_000;
    private static final int STEPS = 5;
    private static final int ROUNDS = 9;

    static volatile long sink;

    public static void main(String[] arguments) throws Exception {
        run("warm-up", false, true);
        run("spin", false, false);
        run("wait", true, true);
        // They inherit this process's one CPU, and end by themselves.
        List<Process> rivals = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            rivals.add(new ProcessBuilder("timeout", "60", "sh", "-c", "while :; do :; done").start());
        }
        run("preempted", false, false);
        rivals.forEach(Process::destroy);
    }

    private static void run(String shape, boolean sleeps, boolean parks) throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            long sleptNs = 0;
            long parkedNs = 0;
            long queuedNs = -queuedNs();
            long ranNs = -THREADS.getCurrentThreadCpuTime();
            try (Span span = SPAN.span(shape, round)) {
                for (int step = 0; step < STEPS; step++) {
                    spin();
                    long beforeNs = System.nanoTime();
                    if (sleeps) {
                        Thread.sleep(STEP_NS / 1_000_000);
                        sleptNs += System.nanoTime() - beforeNs;
                    }
                    beforeNs = System.nanoTime();
                    if (parks) {
                        LockSupport.parkNanos(STEP_NS);
                        parkedNs += System.nanoTime() - beforeNs;
                    }
                }
            }
            ranNs += THREADS.getCurrentThreadCpuTime();
            queuedNs += queuedNs();
            System.out.printf(
                    "{\"values\": \"shape %s round %d\", \"shape\": \"%s\", \"own\": %d, \"wait\": %d, \"blocked\": %d, \"preempted\": %d}%n",
                    shape, round, shape, ranNs, sleptNs, parkedNs, queuedNs);
        }
    }

    private static void spin() {
        long endNs = THREADS.getCurrentThreadCpuTime() + STEP_NS;
        while (THREADS.getCurrentThreadCpuTime() < endNs) {
            for (int i = 0; i < 10_000; i++) {
                sink += i;
            }
        }
    }

    private static long queuedNs() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/thread-self/schedstat")).split(" ")[1]);
    }
}
