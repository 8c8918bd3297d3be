package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.options.AutoOptions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code CompletableFuture}. A stage belongs to the request that made it, whoever completes its source and whichever
 * executor runs it. It gets a span unless its thread already works for that request, as in a probed pool's task.
 */
final class CompletableFutures implements Library {
    /** The JDK's classes for stages that run a function of the service's. */
    static final List<String> FIRST_STAGES = List.of("AsyncSupply", "AsyncRun");

    static final List<String> DEPENDENT_STAGES = List.of(
            "UniApply",
            "UniAccept",
            "UniRun",
            "UniWhenComplete",
            "UniHandle",
            "UniExceptionally",
            "UniComposeExceptionally",
            "UniCompose",
            "BiApply",
            "BiAccept",
            "BiRun",
            "OrApply",
            "OrAccept",
            "OrRun");

    private static final String NESTED = "java.util.concurrent.CompletableFuture$";

    /** The mode of {@code tryFire} when an executor calls it. */
    private static final int ASYNC = 1;

    @Override
    public String name() {
        return "CompletableFuture";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.EXECUTOR);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        Stages stages =
                new Stages(tracing, TaskSpans.of(library, tracing), library.method(NESTED + "UniCompletion", "isLive"));
        for (String stage : FIRST_STAGES) {
            library.hook(NESTED + stage, "<init>", "..").with(call -> stages.add(call.self()));
            library.hook(NESTED + stage, "run").with(call -> stages.runInExecutor(call.self()));
        }
        for (String stage : DEPENDENT_STAGES) {
            library.hook(NESTED + stage, "<init>", "..").with(call -> stages.add(call.self()));
            library.hook(NESTED + stage, "tryFire", "int")
                    .with(call ->
                            call.number() == ASYNC ? stages.runInExecutor(call.self()) : stages.tryFire(call.self()));
        }
        library.hook(NESTED + "UniCompletion", "claim").with(call -> stages.claim(call.self()));

        // The delay of a delayedExecutor is no time in a queue.
        Member delayed = library.field(NESTED + "TaskSubmitter", "action");
        library.hook(NESTED + "TaskSubmitter", "run").with(call -> {
            stages.markReady(delayed.get(call.self()));
            return null;
        });
    }

    private static final class Stage {
        volatile Handoff handoff;

        Stage(Handoff handoff) {
            this.handoff = handoff;
        }
    }

    /** A stage that runs on the thread that completed its source. */
    private record Running(long tid, Advice.Exit end) {}

    private static final class Stages {
        private final Tracing tracing;
        private final Requests requests;
        private final TaskSpans spans;
        private final Member isLive;
        private final WeakIdentityMap<Stage> waiting;
        private final WeakIdentityMap<Running> running;

        Stages(Tracing tracing, TaskSpans spans, Member isLive) {
            this.tracing = tracing;
            this.spans = spans;
            this.isLive = isLive;
            requests = tracing.requests();
            waiting = tracing.newMap(Handoff.MAX_WAITING);
            running = tracing.newMap(Handoff.MAX_WAITING);
        }

        Advice.@Nullable Exit add(Object stage) {
            Request request = requests.current();
            if (request != null && !waiting.put(stage, new Stage(Handoff.of(request, 0)))) {
                tracing.countLoss();
            }
            return null;
        }

        @Nullable
        Handoff markReady(@Nullable Object stage) {
            Stage known = waiting.get(stage);
            if (known == null) {
                return null;
            }
            Handoff ready = known.handoff.readyNow();
            known.handoff = ready;
            return ready;
        }

        Advice.@Nullable Exit runInExecutor(Object stage) throws Throwable {
            Stage known = waiting.remove(stage);
            if (known == null) {
                return spans.suspendRequest();
            }
            return known.handoff.request() == requests.current() ? null : spans.begin(known.handoff, stage);
        }

        /** Any thread that completes a source tries, and ends what its {@link #claim} has begun. */
        Advice.@Nullable Exit tryFire(Object stage) {
            if ((requests.current() == null && waiting.get(stage) == null) || running.get(stage) != null) {
                return null;
            }
            return (value, number, thrown) -> {
                Running run = running.get(stage);
                if (run != null && run.tid() == Thread.currentThread().getId()) {
                    running.remove(stage);
                    run.end().exit(null, 0, null);
                } else if (waiting.get(stage) != null && !isLive.isTrue(stage)) {
                    // It passed a result on without running its function.
                    waiting.remove(stage);
                }
            };
        }

        /** A claim gives the stage to its executor, or returns true to the one thread that is to run it now. */
        Advice.@Nullable Exit claim(Object stage) {
            Handoff handoff = markReady(stage);
            Request owner = handoff == null ? null : handoff.request();
            if (owner == requests.current()) {
                return owner == null
                        ? null
                        : (value, runsHere, thrown) -> {
                            if (runsHere != 0) {
                                waiting.remove(stage);
                            }
                        };
            }
            Requests.Activation whileHandingOver = requests.activate(owner);
            return (value, runsHere, thrown) -> {
                whileHandingOver.close();
                if (runsHere != 0) {
                    waiting.remove(stage);
                    runHere(stage, handoff == null ? requests.activate(null) : spans.begin(handoff, stage));
                }
            };
        }

        private void runHere(Object stage, Advice.Exit end) throws Throwable {
            if (!running.put(stage, new Running(Thread.currentThread().getId(), end))) {
                end.exit(null, 0, null);
            }
        }
    }
}
