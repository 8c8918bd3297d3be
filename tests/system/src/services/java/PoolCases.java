import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Hands tasks to thread pools whose workers are older than the recording. */
final class PoolCases {
    static final ThreadPoolExecutor FIXED =
            new ThreadPoolExecutor(1, 1, 0, MILLISECONDS, new ArrayBlockingQueue<>(2), threads("fixed"));
    private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1, threads("timer"));
    private static final ExecutorService WITHOUT_SUPER = subclass("without-super", false);
    private static final ExecutorService WITH_SUPER = subclass("with-super", true);

    private PoolCases() {}

    static ThreadFactory threads(String pool) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, pool + "-" + count.incrementAndGet());
            thread.setUncaughtExceptionHandler((failed, planted) -> {});
            return thread;
        };
    }

    static void run() throws Exception {
        plainTasks();
        sharedTasks();
        tasksThatDoNotRun();
        scheduledTasks(TIMER, "");
    }

    private static void plainTasks() throws Exception {
        Steps.request("fixed", () -> FIXED.execute(() -> Steps.step("execute")));
        FIXED.execute(() -> Steps.step("after execute"));
        Steps.await(2);
        whileBusy(() -> {
            Steps.request("queued", () -> FIXED.submit(new Report()));
            Steps.step("releasing");
        });
        Steps.await(2);

        Steps.request("subclass", () -> WITHOUT_SUPER.execute(() -> Steps.step("without super")));
        WITHOUT_SUPER.execute(() -> Steps.step("after without super"));
        Runnable twice = () -> Steps.step("with super");
        Steps.request("super", () -> {
            CompletableFuture<Void> gate = new CompletableFuture<>();
            WITH_SUPER.execute(gate::join);
            WITH_SUPER.execute(twice);
            WITH_SUPER.execute(twice);
            gate.complete(null);
        });
        Steps.await(4);

        ExecutorService fresh = Executors.newSingleThreadExecutor(threads("fresh"));
        Steps.request("fresh", () -> fresh.execute(() -> Steps.step("first task")));
        fresh.execute(() -> Steps.step("second task"));
        Steps.request(
                "throws",
                () -> fresh.execute(() -> {
                    Steps.step("throwing");
                    throw new IllegalStateException("secret");
                }));
        fresh.execute(() -> Steps.step("after throwing"));
        Steps.await(4);
        fresh.shutdown();
    }

    private static void sharedTasks() throws Exception {
        String[] name = {"behind a backlog"};
        Runnable shared = () -> Steps.step(name[0]);
        whileBusy(() -> {
            FIXED.execute(shared);
            Steps.request("shared", () -> FIXED.execute(shared));
        });
        Steps.await(2);
        name[0] = "of two requests";
        whileBusy(() -> {
            Steps.request("shared", () -> FIXED.execute(shared));
            Steps.request("shared", () -> FIXED.execute(shared));
        });
        Steps.await(2);
        name[0] = "also outside";
        whileBusy(() -> {
            FIXED.execute(shared);
            Steps.request("shared", () -> FIXED.execute(shared));
        });
        Steps.await(2);
        name[0] = "alone again";
        Steps.request("alone", () -> FIXED.execute(shared));
        Steps.await(1);
    }

    private static void tasksThatDoNotRun() throws Exception {
        String[] name = {"after removal"};
        Runnable shared = () -> Steps.step(name[0]);
        whileBusy(() -> Steps.request("removes", () -> {
            FIXED.execute(shared);
            FIXED.remove(shared);
            FIXED.submit(shared).cancel(false);
        }));
        Steps.request("next", () -> FIXED.execute(shared));
        Steps.await(1);

        name[0] = "by the caller";
        whileBusy(() -> {
            FIXED.execute(() -> Steps.step("filler"));
            FIXED.execute(() -> Steps.step("filler"));
            FIXED.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
            Steps.request("caller", () -> FIXED.execute(shared));
            FIXED.setRejectedExecutionHandler(new ThreadPoolExecutor.AbortPolicy());
            Steps.request("rejected", () -> {
                try {
                    FIXED.execute(shared);
                } catch (RejectedExecutionException full) {
                    Steps.step("rejected");
                }
            });
        });
        Steps.await(4);
        name[0] = "after rejection";
        Steps.request("next", () -> FIXED.execute(shared));
        Steps.await(1);

        name[0] = "after clearing";
        whileBusy(() -> {
            Steps.request("cleared", () -> FIXED.execute(shared));
            FIXED.getQueue().clear();
        });
        FIXED.execute(shared);
        Steps.await(1);
    }

    static void scheduledTasks(ScheduledExecutorService timer, String prefix) throws Exception {
        Steps.request(prefix + "delayed", () -> timer.schedule(() -> Steps.step("delayed"), 50, MILLISECONDS));
        AtomicInteger runs = new AtomicInteger();
        Runnable periodic = () -> {
            Steps.step("period " + runs.incrementAndGet());
            if (runs.get() == 2) {
                throw new IllegalStateException("no further run");
            }
        };
        Steps.request(prefix + "periodic", () -> timer.scheduleAtFixedRate(periodic, 0, 1, MILLISECONDS));
        Steps.await(3);
    }

    private static void whileBusy(Steps.Work work) throws Exception {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        FIXED.submit(() -> {
            begun.complete(null);
            gate.join();
        });
        begun.join();
        work.run();
        gate.complete(null);
    }

    private static ExecutorService subclass(String name, boolean callsSuper) {
        return new ThreadPoolExecutor(1, 1, 0, MILLISECONDS, new LinkedBlockingQueue<>(), threads(name)) {
            @Override
            protected void beforeExecute(Thread thread, Runnable task) {
                if (callsSuper) {
                    super.beforeExecute(thread, task);
                }
            }

            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {}
        };
    }

    private static final class Report implements Runnable {
        @Override
        public void run() {
            Steps.step("submit");
        }
    }
}
