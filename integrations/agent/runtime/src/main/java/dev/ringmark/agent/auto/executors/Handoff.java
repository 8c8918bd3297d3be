package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Request;

/**
 * That a thread handed a task over inside a request.
 *
 * @param readyNs the {@link System#nanoTime} from which the task may run
 */
record Handoff(Request request, long readyNs, long submitterTid) {
    /** How many tasks of one kind may wait with their request. The spans of further ones are counted as lost. */
    static final int MAX_WAITING = 100_000;

    /** By the current thread. */
    static Handoff of(Request request, long delayNs) {
        return new Handoff(
                request,
                System.nanoTime() + Math.max(0, delayNs),
                Thread.currentThread().getId());
    }

    Handoff readyNow() {
        return new Handoff(request, System.nanoTime(), submitterTid);
    }
}
