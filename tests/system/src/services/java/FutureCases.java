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
        Steps.request(
                "fork",
                () -> PAIR.execute(() -> {
                    Semaphore stolen = new Semaphore(0);
                    task(() -> {
                                Steps.step("stolen");
                                stolen.release();
                            })
                            .fork();
                    stolen.acquireUninterruptibly();
                    Steps.step("forking");
                }));
        Steps.await(2);
        PAIR.execute(() -> Steps.step("after fork"));
        Steps.await(1);

        Semaphore hasForeignTask = new Semaphore(0);
        Steps.request(
                "helps",
                () -> SINGLE.execute(() -> {
                    ForkJoinTask.invokeAll(task(() -> Steps.step("invoked")), task(() -> Steps.step("taken back")));
                    hasForeignTask.acquireUninterruptibly();
                    ForkJoinTask.helpQuiesce();
                    Steps.step("after helping");
                }));
        Steps.await(2);
        SINGLE.execute(() -> Steps.step("helped"));
        hasForeignTask.release();
        Steps.await(2);
    }

    private static void stages() throws Exception {
        Steps.request("async", () -> CompletableFuture.runAsync(() -> Steps.step("run async")));
        Steps.request("home-made", () -> CompletableFuture.runAsync(() -> Steps.step("home-made"), HOME_MADE));
        Steps.request(
                "later",
                () -> CompletableFuture.runAsync(
                        () -> Steps.step("later"), CompletableFuture.delayedExecutor(50, MILLISECONDS, HOME_MADE)));
        Steps.await(3);

        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> second = new CompletableFuture<>();
        // Apart, since the thread of an async stage helps to run the other stages of its source.
        CompletableFuture<String> ofAsync = new CompletableFuture<>();
        Steps.request("waits", () -> {
            source.thenRun(() -> Steps.step("then"));
            ofAsync.thenRunAsync(() -> Steps.step("then async"), PoolCases.FIXED);
            ofAsync.whenCompleteAsync((value, thrown) -> Steps.step("then home-made"), HOME_MADE);
            source.runAfterBoth(second, () -> Steps.step("both"));
            source.runAfterEither(second, () -> Steps.step("either"));
        });
        source.thenRun(() -> Steps.step("nobody's"));
        ofAsync.thenRunAsync(() -> Steps.step("nobody's async"), PAIR);
        Steps.request("completes", () -> {
            source.thenRun(() -> Steps.step("own"));
            source.complete("");
            ofAsync.complete("");
            Steps.step("after completing");
        });
        second.complete("");
        Steps.step("after both");
        Steps.await(10);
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
