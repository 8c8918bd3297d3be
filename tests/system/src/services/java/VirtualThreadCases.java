import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Starts virtual threads, by reflection, since the samples are compiled on JDK 17. */
final class VirtualThreadCases {
    private static final int CROWD = 300;

    private VirtualThreadCases() {}

    /** Keeps the scheduler at work while the agent comes and goes. */
    static void startBackground() throws Exception {
        for (int i = 0; i < 4; i++) {
            start(() -> {
                while (true) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
                    Thread.yield();
                }
            });
        }
    }

    static void run() throws Exception {
        ExecutorService perTask = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        RequestSteps.request("virtual", () -> {
            perTask.submit(() -> {
                // The first wait for a socket starts the JDK's pollers, which are virtual threads too.
                try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                    unused.setSoTimeout(1);
                    unused.accept();
                } catch (SocketTimeoutException expected) {
                    RequestSteps.step("virtual task");
                }
                return null;
            });
            start(() -> RequestSteps.step("virtual thread"));
        });
        start(() -> RequestSteps.step("virtual outside"));
        RequestSteps.await(3);

        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        ExecutorService pooled = Executors.newFixedThreadPool(1, (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
        RequestSteps.request("pooled", () -> pooled.execute(() -> RequestSteps.step("virtual worker")));
        pooled.execute(() -> RequestSteps.step("virtual worker later"));
        RequestSteps.await(2);
        pooled.shutdown();

        RequestSteps.request("crowd", () -> {
            CountDownLatch started = new CountDownLatch(CROWD);
            for (int i = 0; i < CROWD; i++) {
                perTask.submit(() -> {
                    started.countDown();
                    started.await();
                    Thread.sleep(1);
                    RequestSteps.step("crowd");
                    return null;
                });
            }
        });
        RequestSteps.await(CROWD);
        perTask.shutdown();
    }

    private static void start(Runnable task) throws Exception {
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    }
}
