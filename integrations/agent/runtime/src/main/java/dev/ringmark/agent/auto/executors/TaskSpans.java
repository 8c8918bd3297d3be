package dev.ringmark.agent.auto.executors;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import org.jspecify.annotations.Nullable;

/** Records the tasks that run for a request. */
final class TaskSpans {
    private final Requests requests;
    private final Marker marker;
    private final PoolNames pools = new PoolNames();
    private final TaskNames tasks;

    private TaskSpans(Declarations library, Tracing tracing) {
        requests = tracing.requests();
        tasks = new TaskNames(library);
        marker = tracing.define(() -> Marker.define(
                "executor:task",
                "pool %s task %s queued_ns %d submitter_tid %d",
                Attribute.description("A task that a request handed to another thread"),
                Attribute.operation("pool")));
    }

    static TaskSpans of(Declarations library, Tracing tracing) {
        return tracing.shared(TaskSpans.class, first -> new TaskSpans(library, tracing));
    }

    /** Makes the task's request current and begins its span, until this thread runs the result. */
    Advice.Exit begin(Handoff handoff, @Nullable Object task) throws Throwable {
        String pool = pools.of(Thread.currentThread().getName());
        String name = tasks.of(task);
        Requests.Activation activation = requests.activate(handoff.request());
        try {
            Span span =
                    marker.span(pool, name, Math.max(0, System.nanoTime() - handoff.readyNs()), handoff.submitterTid());
            return (value, number, thrown) -> {
                try (activation) {
                    span.close();
                }
            };
        } catch (RuntimeException | Error noStackOrHeap) {
            activation.close();
            throw noStackOrHeap;
        }
    }

    /** Leaves the thread without a request until it runs the result. Null if it has none anyway. */
    Advice.@Nullable Exit suspendRequest() {
        return requests.current() == null ? null : requests.activate(null);
    }
}
