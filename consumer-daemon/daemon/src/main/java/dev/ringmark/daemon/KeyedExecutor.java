package dev.ringmark.daemon;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.daemon.record.RingCollector;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Runs steps in the background, in order for each key, so that a slow or hung output delays only its own steps. */
final class KeyedExecutor implements RingCollector.Workers {
    private final Executor threads =
            Executors.newCachedThreadPool(work -> BackgroundThreads.create("ringmark-worker", work));

    /** The last step for each key that has any. */
    private final Map<Object, CompletableFuture<?>> last = new ConcurrentHashMap<>();

    private final DaemonLog log;

    KeyedExecutor(DaemonLog log) {
        this.log = log;
    }

    @Override
    public synchronized void run(Object key, Runnable step) {
        CompletableFuture<?> next = last.getOrDefault(key, CompletableFuture.completedFuture(key))
                .whenCompleteAsync((result, failure) -> log.guard(step), threads);
        last.put(key, next);
        var unused = next.whenComplete((result, failure) -> last.remove(key, next));
    }

    /** For a periodic step, which can be skipped since it will be submitted again. */
    synchronized void runUnlessBusy(Object key, Runnable step) {
        if (!last.containsKey(key)) {
            run(key, step);
        }
    }
}
