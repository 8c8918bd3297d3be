package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Library;
import java.util.List;

/** The libraries of this package. Of the variants of one, the newest comes first. */
public final class ExecutorLibraries {
    private ExecutorLibraries() {}

    public static List<Library> all() {
        return List.of(new ThreadPools(), new ForkJoinPools(), new CompletableFutures(), new VirtualThreads());
    }
}
