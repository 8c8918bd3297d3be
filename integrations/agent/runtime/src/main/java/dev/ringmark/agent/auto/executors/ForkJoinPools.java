package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.options.AutoOptions;
import java.util.Set;
import java.util.concurrent.Delayed;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@code ForkJoinPool}, and so parallel streams. */
final class ForkJoinPools implements Library {
    static final String SCHEDULED_TASK = "java.util.concurrent.DelayScheduler$ScheduledForkJoinTask";

    private static final String POOL = "java.util.concurrent.ForkJoinPool";
    private static final String TASK = "java.util.concurrent.ForkJoinTask";

    @Override
    public String name() {
        return "ForkJoinPool";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.EXECUTOR);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        Tasks tasks = new Tasks(tracing, TaskSpans.of(library, tracing));

        Advice submit = call -> schedulesVirtualThreads((ForkJoinPool) call.self()) ? null : tasks.add(call.first(), 0);
        library.hook(TASK, "fork").with(call -> tasks.add(call.self(), 0));
        library.hook(POOL, "externalSubmit", TASK).with(submit);
        // Since JDK 21.
        library.hook(POOL, "poolSubmit", "boolean", TASK).optional().with(submit);
        // Since JDK 25. A periodic task's later runs do not pass here.
        library.hook(POOL, "scheduleDelayedTask", SCHEDULED_TASK)
                .optional()
                .with(call ->
                        call.first() instanceof Delayed task && !schedulesVirtualThreads((ForkJoinPool) call.self())
                                ? tasks.add(task, task.getDelay(TimeUnit.NANOSECONDS))
                                : null);

        library.hook(SCHEDULED_TASK, "cancel", "boolean").optional().with(call -> {
            tasks.waiting.remove(call.self());
            return null;
        });
        library.hook(TASK, "tryUnfork").with(call -> (value, wasRemoved, thrown) -> {
            if (wasRemoved != 0) {
                tasks.waiting.remove(call.self());
            }
        });

        library.hook(TASK, "invoke").with(call -> tasks.invoke());
        library.hook(TASK, "quietlyInvoke").with(call -> tasks.invoke());
        library.hook(TASK, "invokeAll", "..").with(call -> tasks.invoke());
        library.hook(TASK, "doExec").with(call -> tasks.run((ForkJoinTask<?>) call.self()));
    }

    /** That pool gets a task whenever a thread wakes a virtual one, which is no hand-off of a request. */
    private static boolean schedulesVirtualThreads(ForkJoinPool pool) {
        return pool.getFactory().getClass().getName().startsWith("java.lang.VirtualThread");
    }

    private static final class Tasks {
        final WeakIdentityMap<Handoff> waiting;
        private final Tracing tracing;
        private final Requests requests;
        private final TaskSpans spans;

        /** Whether the thread's next task is one that it calls itself, and takes from no queue. */
        private final ThreadLocal<@Nullable Boolean> isInvoking = new ThreadLocal<>();

        Tasks(Tracing tracing, TaskSpans spans) {
            this.tracing = tracing;
            this.spans = spans;
            requests = tracing.requests();
            waiting = tracing.newMap(Handoff.MAX_WAITING);
        }

        /** A task waits only once at a time, so this replaces what is left from an earlier use. */
        Advice.@Nullable Exit add(@Nullable Object task, long delayNs) {
            Request request = requests.current();
            if (request == null) {
                waiting.remove(task);
            } else if (task != null && !waiting.put(task, Handoff.of(request, delayNs))) {
                tracing.countLoss();
            }
            return null;
        }

        Advice.@Nullable Exit invoke() {
            if (requests.current() == null) {
                return null;
            }
            isInvoking.set(true);
            return (value, number, thrown) -> isInvoking.set(false);
        }

        Advice.@Nullable Exit run(ForkJoinTask<?> task) throws Throwable {
            Handoff handoff = waiting.remove(task);
            Request current = requests.current();
            if (current != null && Boolean.TRUE.equals(isInvoking.get())) {
                isInvoking.set(false);
                return null;
            } else if (handoff == null || task.isDone()) {
                // A thread that joins runs others' tasks meanwhile.
                return spans.suspendRequest();
            }
            boolean wasTakenBack = handoff.request() == current
                    && handoff.submitterTid() == Thread.currentThread().getId();
            return wasTakenBack ? null : spans.begin(handoff, task);
        }
    }
}
