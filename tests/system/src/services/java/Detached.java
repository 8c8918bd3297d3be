import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.ObjectName;

/** Leaves tasks running and waiting when the recording ends, and in its last round waits for the agent's class loader to go. */
public final class Detached {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        ForkJoinPool forkJoin = new ForkJoinPool(1);
        CompletableFuture<Void> never = new CompletableFuture<>();
        Semaphore gate = new Semaphore(0);
        AtomicInteger rounds = new AtomicInteger();
        Rounds.run(() -> {
            int round = rounds.incrementAndGet();
            gate.release(round == 1 ? 0 : 1);
            RequestSteps.request("tasks", () -> {
                forkJoin.execute(() -> RequestSteps.step("fork-join"));
                pool.execute(() -> RequestSteps.step("pool"));
                never.thenRun(() -> {});
            });
            RequestSteps.await(2);
            forkJoin.submit(() -> {}).get();
            RequestSteps.request(
                    "outlasts",
                    () -> pool.execute(() -> {
                        RequestSteps.step("outlasts");
                        if (round < 3) {
                            gate.acquireUninterruptibly();
                        }
                    }));
            RequestSteps.await(1);
            RequestSteps.request("waiting", () -> pool.execute(() -> {}));
            if (round == 2 && !hasAgent()) {
                return "the agent's loader cannot be seen";
            }
            if (round == 3) {
                new Eviction("").run();
            }
            long startNs = System.nanoTime();
            while (round == 3 && hasAgent()) {
                if (System.nanoTime() - startNs > TimeUnit.SECONDS.toNanos(20)) {
                    return "the agent's loader stays";
                }
                System.gc();
                Thread.sleep(100);
            }
            return RequestSteps.take();
        });
    }

    /** JDK 17 caches the types of the last record whose methods it linked, which may be the agent's. */
    private record Eviction(String text) {
        String run() {
            return equals(this) + toString() + hashCode();
        }
    }

    private static boolean hasAgent() throws Exception {
        return ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmClassloaderStats", null, null)
                .toString()
                .contains("NestedLoader");
    }
}
