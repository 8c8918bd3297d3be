package dev.ringmark.daemon;

import dev.ringmark.consumer.Summary;
import dev.ringmark.rundir.ErrorLog;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The daemon's log. Problems also go to the run directory, for {@code status}. Thread-safe. */
final class DaemonLog {
    /** Repeats are suppressed for this long, since whatever fails is retried every few seconds. */
    private static final long QUIET_NS = TimeUnit.MINUTES.toNanos(10);

    private static final int MAX_REMEMBERED = 1000;

    private final ErrorLog errors;
    private final Consumer<String> messages;
    private final AtomicLong problems = new AtomicLong();

    /** When each problem last occurred, the oldest first. */
    private final Map<String, Long> recent = new LinkedHashMap<>();

    DaemonLog(ErrorLog errors, Consumer<String> messages) {
        this.errors = errors;
        this.messages = messages;
    }

    void note(String message) {
        messages.accept(message);
    }

    /** Logs a problem, unless it is one that keeps recurring. */
    void problem(String message) {
        if (isNews(message)) {
            problemEachTime(message);
        }
    }

    void problemEachTime(String message) {
        problems.incrementAndGet();
        errors.add(message);
        messages.accept(message);
    }

    void outcome(String what, Summary trace) {
        if (trace.intact()) {
            note(what + ": " + trace.describe());
        } else {
            problem(what + ", but incomplete: " + trace.describe());
        }
    }

    long problemCount() {
        return problems.get();
    }

    /** Runs a step whose failure must not end its thread. A fault in a mapped file is an {@link InternalError}. */
    void guard(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | VirtualMachineError e) {
            StackTraceElement[] stack = e.getStackTrace();
            problem("the daemon goes on after " + e + (stack.length == 0 ? "" : " in " + stack[0]));
        }
    }

    private synchronized boolean isNews(String message) {
        long nowNs = System.nanoTime();
        Long lastNs = recent.remove(message);
        recent.put(message, nowNs);
        if (recent.size() > MAX_REMEMBERED) {
            recent.remove(recent.keySet().iterator().next());
        }
        return lastNs == null || nowNs - lastNs > QUIET_NS;
    }
}
