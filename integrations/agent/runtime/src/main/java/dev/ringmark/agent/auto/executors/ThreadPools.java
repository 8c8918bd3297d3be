package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.options.AutoOptions;
import java.util.Set;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@code ThreadPoolExecutor} and its subclasses, scheduled pools among them.
 *
 * <p>A worker that is older than the recording never enters {@code runWorker} again, and may be waiting in the old
 * {@code getTask}. So a task begins at {@code beforeExecute}, and ends when its worker asks for the next one or exits.
 */
final class ThreadPools implements Library {
    private static final String POOL = "java.util.concurrent.ThreadPoolExecutor";
    private static final String SCHEDULED_POOL = "java.util.concurrent.ScheduledThreadPoolExecutor";
    private static final String RUNNABLE = "java.lang.Runnable";
    private static final int MAX_WORKERS = 100_000;

    /** Used by its own thread only. It is in no thread-local, where it would outlast the recording. */
    private static final class Worker {
        boolean isInBeforeExecute;
        Advice.@Nullable Exit endOfTask;
    }

    @Override
    public String name() {
        return "thread pools";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.EXECUTOR);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        QueuedTasks queued = new QueuedTasks(tracing);
        hookHandoffs(library, queued);
        hookWithdrawals(library, queued);
        hookWorkers(library, tracing, queued);
    }

    private static void hookHandoffs(Declarations library, QueuedTasks queued) {
        library.hook(POOL, "execute", RUNNABLE).with(call -> {
            Object task = call.first();
            if (task != null) {
                queued.add(poolOf(call), OpenTelemetryWrapper.unwrap(task), 0);
            }
            return null;
        });
        // A periodic task's later runs are queued by another method, so they have no request.
        library.hook(SCHEDULED_POOL, "delayedExecute", "*").with(call -> {
            if (call.first() instanceof Delayed task) {
                queued.add(poolOf(call), task, task.getDelay(TimeUnit.NANOSECONDS));
            }
            return null;
        });
    }

    private static void hookWithdrawals(Declarations library, QueuedTasks queued) {
        library.hook(POOL, "remove", RUNNABLE).with(call -> (value, wasRemoved, thrown) -> {
            if (wasRemoved != 0) {
                withdraw(queued, call);
            }
        });
        library.hook(POOL, "reject", RUNNABLE).with(call -> {
            if (poolOf(call).getRejectedExecutionHandler().getClass().getNestHost() == ThreadPoolExecutor.class) {
                withdraw(queued, call);
                return null;
            }
            // A handler of the service's that returns may have put the task into the queue.
            return (value, number, thrown) -> {
                if (thrown != null) {
                    withdraw(queued, call);
                }
            };
        });
        // A cancelled timeout stays in the queue until it is due.
        library.hook(SCHEDULED_POOL + "$ScheduledFutureTask", "cancel", "boolean")
                .with(call -> {
                    queued.forget(call.self());
                    return null;
                });
    }

    private static void hookWorkers(Declarations library, Tracing tracing, QueuedTasks queued) {
        TaskSpans spans = TaskSpans.of(library, tracing);
        WeakIdentityMap<Worker> workers = tracing.newMap(MAX_WORKERS);

        // A worker that is a virtual thread would otherwise take the request for life.
        library.hook(POOL, "addWorker", RUNNABLE, "boolean").with(call -> spans.suspendRequest());

        library.hook(POOL, "beforeExecute", "java.lang.Thread", RUNNABLE)
                .inSubtypes()
                .with(call -> {
                    Object task = call.second();
                    Worker known = workers.get(Thread.currentThread());
                    if (task == null || (known != null && known.isInBeforeExecute)) {
                        return null;
                    }
                    Handoff handoff = queued.take(poolOf(call), OpenTelemetryWrapper.unwrap(task));
                    Worker worker = known == null ? new Worker() : known;
                    if (known == null && !workers.put(Thread.currentThread(), worker)) {
                        if (handoff != null) {
                            tracing.countLoss();
                        }
                        return null;
                    }
                    // A thread that has a request is no worker between tasks, but a caller that runs a rejected one.
                    if (handoff != null
                            && tracing.requests().current() == null
                            && !(task instanceof Future<?> future && future.isDone())) {
                        worker.endOfTask = spans.begin(handoff, task);
                    }
                    worker.isInBeforeExecute = true;
                    return (value, number, thrown) -> worker.isInBeforeExecute = false;
                });

        Advice endTask = call -> {
            Worker worker = workers.get(Thread.currentThread());
            if (worker != null && worker.endOfTask != null) {
                Advice.Exit end = worker.endOfTask;
                worker.endOfTask = null;
                end.exit(null, 0, null);
            }
            return null;
        };
        library.hook(POOL, "getTask").with(endTask);
        library.hook(POOL, "processWorkerExit", "..").with(endTask);
    }

    private static void withdraw(QueuedTasks queued, Advice.Invocation call) throws IllegalAccessException {
        Object task = call.first();
        if (task != null) {
            queued.withdraw(poolOf(call), OpenTelemetryWrapper.unwrap(task));
        }
    }

    private static ThreadPoolExecutor poolOf(Advice.Invocation call) {
        return (ThreadPoolExecutor) call.self();
    }
}
