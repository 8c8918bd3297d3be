import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;

/** Hands tasks to fork-join pools and to {@code CompletableFuture}. */
final class FutureCases {
    private static final ForkJoinPool SINGLE = forkJoinPool("single", 1);
    private static final ForkJoinPool PAIR = forkJoinPool("pair", 2);
    private static final Executor HOME_MADE = task -> new Thread(task, "home-made-1").start();

    private FutureCases() {}

    static void run() throws Exception {
        forkJoinTasks();
        stages();
        // Since JDK 25.
        if (PAIR instanceof ScheduledExecutorService timer) {
            PoolCases.scheduledTasks(timer, "pair-");
        }
    }

    private static void forkJoinTasks() throws Exception {
        RequestSteps.request(
                "fork",
                () -> PAIR.execute(() -> {
                    Semaphore stolen = new Semaphore(0);
                    task(() -> {
                                RequestSteps.step("stolen");
                                stolen.release();
                            })
                            .fork();
                    stolen.acquireUninterruptibly();
                    RequestSteps.step("forking");
                }));
        RequestSteps.await(2);
        PAIR.execute(() -> RequestSteps.step("after fork"));
        RequestSteps.await(1);

        Semaphore hasForeignTask = new Semaphore(0);
        RequestSteps.request(
                "helps",
                () -> SINGLE.execute(() -> {
                    ForkJoinTask.invokeAll(
                            task(() -> RequestSteps.step("invoked")), task(() -> RequestSteps.step("taken back")));
                    hasForeignTask.acquireUninterruptibly();
                    ForkJoinTask.helpQuiesce();
                    RequestSteps.step("after helping");
                }));
        RequestSteps.await(2);
        SINGLE.execute(() -> RequestSteps.step("helped"));
        hasForeignTask.release();
        RequestSteps.await(2);
    }

    private static void stages() throws Exception {
        RequestSteps.request("async", () -> CompletableFuture.runAsync(() -> RequestSteps.step("run async")));
        RequestSteps.request(
                "home-made", () -> CompletableFuture.runAsync(() -> RequestSteps.step("home-made"), HOME_MADE));
        RequestSteps.request(
                "later",
                () -> CompletableFuture.runAsync(
                        () -> RequestSteps.step("later"),
                        CompletableFuture.delayedExecutor(50, MILLISECONDS, HOME_MADE)));
        RequestSteps.await(3);

        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> second = new CompletableFuture<>();
        // Apart, since the thread of an async stage helps to run the other stages of its source.
        CompletableFuture<String> ofAsync = new CompletableFuture<>();
        RequestSteps.request("waits", () -> {
            source.thenRun(() -> RequestSteps.step("then"));
            ofAsync.thenRunAsync(() -> RequestSteps.step("then async"), PoolCases.FIXED);
            ofAsync.whenCompleteAsync((value, thrown) -> RequestSteps.step("then home-made"), HOME_MADE);
            source.runAfterBoth(second, () -> RequestSteps.step("both"));
            source.runAfterEither(second, () -> RequestSteps.step("either"));
        });
        source.thenRun(() -> RequestSteps.step("nobody's"));
        ofAsync.thenRunAsync(() -> RequestSteps.step("nobody's async"), PAIR);
        RequestSteps.request("completes", () -> {
            source.thenRun(() -> RequestSteps.step("own"));
            source.complete("");
            ofAsync.complete("");
            RequestSteps.step("after completing");
        });
        second.complete("");
        RequestSteps.step("after both");
        RequestSteps.await(10);
    }

    private static ForkJoinTask<?> task(Runnable work) {
        return ForkJoinTask.adapt(work);
    }

    private static ForkJoinPool forkJoinPool(String name, int threads) {
        return new ForkJoinPool(
                threads,
                pool -> {
                    ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
                    thread.setName(name + "-" + thread.getId());
                    return thread;
                },
                null,
                false);
    }
}
