package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Names a task by the class of the service's code, inside the JDK's wrappers. */
final class TaskNames {
    private static final String CONCURRENT = "java.util.concurrent.";
    private static final String LAMBDA = "$$Lambda";
    private static final int MAX_WRAPPERS = 8;

    /** Without the suffix of a lambda or other hidden class, which differs from run to run. */
    private final ClassValue<String> names = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            String name = type.getName();
            int lambda = name.indexOf(LAMBDA);
            int end = lambda >= 0 ? lambda + LAMBDA.length() : name.indexOf('/');
            return end < 0 ? name : name.substring(0, end);
        }
    };

    /** What each wrapper holds, by the name of its class. */
    private final Map<String, Member> contents = new HashMap<>();

    private final Member ofFutureTask;

    TaskNames(Declarations library) {
        ofFutureTask = library.field(CONCURRENT + "FutureTask", "callable").optional();
        addFields(library, "task", "", List.of("Executors$RunnableAdapter", "ThreadPerTaskExecutor$TaskRunner"));
        addFields(
                library,
                "runnable",
                "ForkJoinTask$",
                List.of(
                        "AdaptedRunnable",
                        "AdaptedRunnableAction",
                        "AdaptedInterruptibleRunnable",
                        "RunnableExecuteAction"));
        addFields(library, "callable", "ForkJoinTask$", List.of("AdaptedCallable", "AdaptedInterruptibleCallable"));
        addFields(library, "fn", "CompletableFuture$", CompletableFutures.DEPENDENT_STAGES);
        addFields(library, "fn", "CompletableFuture$", CompletableFutures.FIRST_STAGES);
        contents.put(
                ForkJoinPools.SCHEDULED_TASK,
                library.method(ForkJoinPools.SCHEDULED_TASK, "adaptee").optional());
    }

    @Nullable
    String of(@Nullable Object task) throws Throwable {
        if (task == null) {
            return null;
        }
        Object named = task;
        for (int depth = 0; depth < MAX_WRAPPERS; depth++) {
            named = OpenTelemetryWrapper.unwrap(named);
            Member content = named instanceof FutureTask
                    ? ofFutureTask
                    : contents.get(named.getClass().getName());
            Object inner = content != null && content.appliesTo(named) ? content.get(named) : null;
            if (inner == null) {
                break;
            }
            named = inner;
        }
        return names.get(named.getClass());
    }

    private void addFields(Declarations library, String field, String prefix, List<String> wrappers) {
        for (String wrapper : wrappers) {
            String type = CONCURRENT + prefix + wrapper;
            contents.put(type, library.field(type, field).optional());
        }
    }
}
