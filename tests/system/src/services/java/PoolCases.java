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
        RequestSteps.request("fixed", () -> FIXED.execute(() -> RequestSteps.step("execute")));
        FIXED.execute(() -> RequestSteps.step("after execute"));
        RequestSteps.await(2);
        whileBusy(() -> {
            RequestSteps.request("queued", () -> FIXED.submit(new Report()));
            RequestSteps.step("releasing");
        });
        RequestSteps.await(2);

        RequestSteps.request("subclass", () -> WITHOUT_SUPER.execute(() -> RequestSteps.step("without super")));
        WITHOUT_SUPER.execute(() -> RequestSteps.step("after without super"));
        Runnable twice = () -> RequestSteps.step("with super");
        RequestSteps.request("super", () -> {
            CompletableFuture<Void> gate = new CompletableFuture<>();
            WITH_SUPER.execute(gate::join);
            WITH_SUPER.execute(twice);
            WITH_SUPER.execute(twice);
            gate.complete(null);
        });
        RequestSteps.await(4);

        ExecutorService fresh = Executors.newSingleThreadExecutor(threads("fresh"));
        RequestSteps.request("fresh", () -> fresh.execute(() -> RequestSteps.step("first task")));
        fresh.execute(() -> RequestSteps.step("second task"));
        RequestSteps.request(
                "throws",
                () -> fresh.execute(() -> {
                    RequestSteps.step("throwing");
                    throw new IllegalStateException("secret");
                }));
        fresh.execute(() -> RequestSteps.step("after throwing"));
        RequestSteps.await(4);
        fresh.shutdown();
    }

    private static void sharedTasks() throws Exception {
        String[] name = {"behind a backlog"};
        Runnable shared = () -> RequestSteps.step(name[0]);
        whileBusy(() -> {
            FIXED.execute(shared);
            RequestSteps.request("shared", () -> FIXED.execute(shared));
        });
        RequestSteps.await(2);
        name[0] = "of two requests";
        whileBusy(() -> {
            RequestSteps.request("shared", () -> FIXED.execute(shared));
            RequestSteps.request("shared", () -> FIXED.execute(shared));
        });
        RequestSteps.await(2);
        name[0] = "also outside";
        whileBusy(() -> {
            FIXED.execute(shared);
            RequestSteps.request("shared", () -> FIXED.execute(shared));
        });
        RequestSteps.await(2);
        name[0] = "alone again";
        RequestSteps.request("alone", () -> FIXED.execute(shared));
        RequestSteps.await(1);
    }

    private static void tasksThatDoNotRun() throws Exception {
        String[] name = {"after removal"};
        Runnable shared = () -> RequestSteps.step(name[0]);
        whileBusy(() -> RequestSteps.request("removes", () -> {
            FIXED.execute(shared);
            FIXED.remove(shared);
            FIXED.submit(shared).cancel(false);
        }));
        RequestSteps.request("next", () -> FIXED.execute(shared));
        RequestSteps.await(1);

        name[0] = "by the caller";
        whileBusy(() -> {
            FIXED.execute(() -> RequestSteps.step("filler"));
            FIXED.execute(() -> RequestSteps.step("filler"));
            FIXED.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
            RequestSteps.request("caller", () -> FIXED.execute(shared));
            FIXED.setRejectedExecutionHandler(new ThreadPoolExecutor.AbortPolicy());
            RequestSteps.request("rejected", () -> {
                try {
                    FIXED.execute(shared);
                } catch (RejectedExecutionException full) {
                    RequestSteps.step("rejected");
                }
            });
        });
        RequestSteps.await(4);
        name[0] = "after rejection";
        RequestSteps.request("next", () -> FIXED.execute(shared));
        RequestSteps.await(1);

        name[0] = "after clearing";
        whileBusy(() -> {
            RequestSteps.request("cleared", () -> FIXED.execute(shared));
            FIXED.getQueue().clear();
        });
        FIXED.execute(shared);
        RequestSteps.await(1);
    }

    static void scheduledTasks(ScheduledExecutorService timer, String prefix) throws Exception {
        RequestSteps.request(
                prefix + "delayed", () -> timer.schedule(() -> RequestSteps.step("delayed"), 50, MILLISECONDS));
        AtomicInteger runs = new AtomicInteger();
        Runnable periodic = () -> {
            RequestSteps.step("period " + runs.incrementAndGet());
            if (runs.get() == 2) {
                throw new IllegalStateException("no further run");
            }
        };
        RequestSteps.request(prefix + "periodic", () -> timer.scheduleAtFixedRate(periodic, 0, 1, MILLISECONDS));
        RequestSteps.await(3);
    }

    private static void whileBusy(RequestSteps.Work work) throws Exception {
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
            RequestSteps.step("submit");
        }
    }
}
