package dev.ringmark;

import dev.ringmark.spi.OtherTracer;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Says which request the current thread works for. A recording that asks for it stores the id with each event.
 *
 * <pre>{@code
 * ExecutorService workers = RequestContext.wrap(Executors.newFixedThreadPool(4));
 *
 * try (var scope = RequestContext.open(TraceId.of(header))) {
 *     workers.submit(this::price);    // runs with the same id
 * }
 * }</pre>
 *
 * <p>No thread inherits an id; only the wrappers carry one. They give each task the id of the code that submitted it,
 * or none, and afterwards restore the worker thread's own id, even if the task left a scope open.
 */
public final class RequestContext {
    /** Bounds the memory of a thread that opens scopes and never closes them. */
    private static final int MAX_DEPTH = 256;

    private static final ThreadLocal<@Nullable Scope> INNERMOST = new ThreadLocal<>();

    private RequestContext() {}

    /** Keeps an id current on one thread until it is closed. */
    public static final class Scope implements AutoCloseable {
        private final TraceId id;
        private final @Nullable Scope outer;
        private final int depth;
        private volatile boolean closed;

        private Scope(TraceId id, @Nullable Scope outer) {
            this.id = id;
            this.outer = outer;
            depth = outer == null ? 1 : outer.depth + 1;
        }

        /** Ends the scope for the thread that opened it. Any thread may call this, in any order of scopes. */
        @Override
        public void close() {
            closed = true;
            Scope innermost = INNERMOST.get();
            if (equals(innermost)) {
                INNERMOST.set(firstOpen(outer));
            }
        }
    }

    /** Gives the current thread this id until the scope is closed. Scopes nest. */
    public static Scope open(@Nullable TraceId id) {
        Scope outer = firstOpen(INNERMOST.get());
        Scope scope =
                new Scope(id == null ? TraceId.NONE : id, outer != null && outer.depth < MAX_DEPTH ? outer : null);
        INNERMOST.set(scope);
        return scope;
    }

    /** The current thread's id, or {@link TraceId#NONE}. */
    public static TraceId current() {
        Scope scope = firstOpen(INNERMOST.get());
        return scope == null ? OtherTracer.currentId() : scope.id;
    }

    /** The task, to be run on any thread with the id that is current now. */
    public static Runnable wrap(Runnable task) {
        Objects.requireNonNull(task);
        TraceId id = current();
        return () -> {
            Scope before = enter(id);
            try {
                task.run();
            } finally {
                INNERMOST.set(before);
            }
        };
    }

    /** The task, to be run on any thread with the id that is current now. */
    public static <T extends @Nullable Object> Callable<T> wrap(Callable<T> task) {
        Objects.requireNonNull(task);
        TraceId id = current();
        return () -> {
            Scope before = enter(id);
            try {
                return task.call();
            } finally {
                INNERMOST.set(before);
            }
        };
    }

    /** An executor that wraps each submitted task. */
    public static Executor wrap(Executor executor) {
        Objects.requireNonNull(executor);
        return task -> executor.execute(wrap(task));
    }

    /** An executor that wraps each submitted task, and delegates every other call. */
    public static ExecutorService wrap(ExecutorService executor) {
        return new CarryingExecutor(executor);
    }

    /** An executor that wraps each submitted task. A periodic task keeps its id for every run. */
    public static ScheduledExecutorService wrap(ScheduledExecutorService executor) {
        return new CarryingScheduler(executor);
    }

    private static @Nullable Scope enter(TraceId id) {
        Scope before = INNERMOST.get();
        INNERMOST.set(new Scope(id, null));
        return before;
    }

    private static @Nullable Scope firstOpen(@Nullable Scope innermost) {
        Scope scope = innermost;
        while (scope != null && scope.closed) {
            scope = scope.outer;
        }
        return scope;
    }
}
