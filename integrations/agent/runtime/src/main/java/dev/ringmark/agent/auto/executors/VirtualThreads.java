package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.options.AutoOptions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Virtual threads, and the platform threads of {@code Executors.newThreadPerTaskExecutor}.
 *
 * <p>Both hooks are in {@code Thread}. JDK 21 enters {@code VirtualThread.run} before the JVM has finished mounting the
 * thread, where no advice may run.
 */
final class VirtualThreads implements Library {
    private static final String THREAD = "java.lang.Thread";
    private static final int FIRST_JDK = 21;

    @Override
    public String name() {
        return "virtual threads";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.EXECUTOR) && Runtime.version().feature() >= FIRST_JDK;
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        TaskSpans spans = TaskSpans.of(library, tracing);
        WeakIdentityMap<Handoff> starting = tracing.newMap(Handoff.MAX_WAITING);
        Member isVirtual = library.method(THREAD, "isVirtual");

        // The last step before a thread starts in a container, as every virtual thread does.
        library.hook(THREAD, "inheritScopedValueBindings", "jdk.internal.vm.ThreadContainer")
                .with(call -> {
                    Request request = tracing.requests().current();
                    Thread thread = (Thread) call.self();
                    if (request != null
                            && (isVirtual.isTrue(thread) || hasThreadPerTask(call.first()))
                            && !isPoller(thread)
                            && !starting.put(thread, Handoff.of(request, 0))) {
                        tracing.countLoss();
                    }
                    return null;
                });
        library.hook(THREAD, "runWith", "java.lang.Object", "java.lang.Runnable")
                .with(call -> {
                    Handoff handoff = starting.remove(call.self());
                    return handoff == null ? null : spans.begin(handoff, call.second());
                });
    }

    private static boolean hasThreadPerTask(@Nullable Object container) {
        return container != null && container.getClass().getName().equals("java.util.concurrent.ThreadPerTaskExecutor");
    }

    /** The JDK starts these for good, when a virtual thread first waits for a socket. */
    private static boolean isPoller(Thread thread) {
        return thread.getName().startsWith("SubPoller-");
    }
}
