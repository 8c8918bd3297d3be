package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Follows a request through Reactor. Where a subscriber waits for a signal from elsewhere, its request is noted as it
 * subscribes, and is current while the signal is delivered. Else it would run in the sender's request, or in none.
 * Operators that only pass signals on are not hooked, since a request has dozens.
 */
final class ReactorSubscriptions implements Library {
    private static final String PUBLISHER = "reactor.core.publisher.";
    private static final String SCHEDULER = "reactor.core.scheduler.";
    private static final int MAX_WAITING = 1 << 17;

    /** Subscriptions that get one signal, with the methods that deliver it. Each version has only some. */
    private static final Map<String, List<String>> SINGLE_SIGNALS = Map.of(
            PUBLISHER + "MonoCreate$DefaultMonoSink",
            List.of("success", "error"),
            PUBLISHER + "MonoCompletionStage$MonoCompletionStageSubscription",
            List.of("apply"),
            PUBLISHER + "SinkEmptyMulticast$VoidInner",
            List.of("complete", "error"),
            PUBLISHER + "SinkOneMulticast$NextInner",
            List.of("error"),
            PUBLISHER + "NextProcessor$NextInner",
            List.of("onComplete", "onError"),
            SCHEDULER + "SchedulerTask",
            List.of("call"),
            SCHEDULER + "WorkerTask",
            List.of("call"),
            "reactor.netty.FutureMono$FutureSubscription",
            List.of("operationComplete"));

    /** Those that inherit such methods, from classes that plain operators extend too. */
    private static final Set<String> INHERITING = Set.of(
            PUBLISHER + "MonoCacheTime$CacheMonoSubscriber",
            PUBLISHER + "MonoCacheInvalidateIf$CacheMonoSubscriber",
            PUBLISHER + "MonoCacheInvalidateWhen$CacheMonoSubscriber",
            PUBLISHER + "MonoCompletionStage$1",
            PUBLISHER + "NextProcessor$NextInner",
            PUBLISHER + "SinkOneMulticast$NextInner");

    private static final Map<String, List<String>> INHERITED_SIGNALS = Map.of(
            PUBLISHER + "Operators$MonoSubscriber", List.of("complete", "onComplete", "onError"),
            PUBLISHER + "Operators$MonoInnerProducerBase", List.of("complete"));

    /** Subscriptions that get any number of signals. */
    private static final Map<String, List<String>> STREAMS = Map.of(
            PUBLISHER + "FluxCreate$BaseSink", List.of("complete", "error"),
            PUBLISHER + "FluxCreate$BufferAsyncSink", List.of("drain"),
            PUBLISHER + "FluxCreate$LatestAsyncSink", List.of("drain"),
            PUBLISHER + "FluxCreate$IgnoreSink", List.of("next"),
            PUBLISHER + "FluxCreate$NoOverflowBaseAsyncSink", List.of("next"),
            SCHEDULER + "PeriodicSchedulerTask", List.of("call"),
            SCHEDULER + "PeriodicWorkerTask", List.of("call"));

    /** Streams that are made before their only subscriber comes, with the same. */
    private static final Map<String, List<String>> UNICAST_SINKS = Map.of(
            PUBLISHER + "SinkManyUnicast", List.of("drain"),
            PUBLISHER + "UnicastProcessor", List.of("drain"),
            PUBLISHER + "SinkManyUnicastNoBackpressure", List.of("tryEmitNext", "tryEmitComplete", "tryEmitError"),
            PUBLISHER + "UnicastManySinkNoBackpressure", List.of("tryEmitNext", "tryEmitComplete", "tryEmitError"));

    /** These call all their subscribers from one method, which therefore runs in no request. */
    private static final List<String> MULTICAST_SINKS = List.of(
            "SinkManyBestEffort",
            "SinkManyEmitterProcessor",
            "SinkManyReplayProcessor",
            "EmitterProcessor",
            "ReplayProcessor");

    private static final List<String> MULTICAST_OPERATORS =
            List.of("FluxPublish$PublishSubscriber", "FluxReplay$ReplaySubscriber");

    @Override
    public String name() {
        return "Reactor";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        Requests requests = tracing.requests();
        WeakIdentityMap<Request> subscribers = tracing.newMap(MAX_WAITING);
        Advice note = invocation -> {
            Request request = requests.current();
            if (request != null) {
                subscribers.put(invocation.self(), request);
            }
            return null;
        };
        Advice deliverOnce = invocation -> {
            Request request = subscribers.get(invocation.self());
            return request == null
                    ? Activations.switchTo(requests, null)
                    : Activations.switchAndRemove(requests, request, subscribers, invocation.self());
        };
        Advice deliver = invocation -> {
            Request request = subscribers.get(invocation.self());
            // A stream that outlives the request that started it works for others.
            boolean isOver = request instanceof ServerCalls.Call call && call.hasEnded();
            return Activations.switchTo(requests, isOver ? null : request);
        };

        hookSignals(library, SINGLE_SIGNALS, deliverOnce);
        hookSignals(
                library,
                INHERITED_SIGNALS,
                invocation -> INHERITING.contains(invocation.self().getClass().getName())
                        ? deliverOnce.enter(invocation)
                        : null);
        hookSignals(library, STREAMS, deliver);
        hookSignals(library, UNICAST_SINKS, deliver);

        Set<String> madeOnSubscribing = new HashSet<>(SINGLE_SIGNALS.keySet());
        madeOnSubscribing.addAll(INHERITING);
        madeOnSubscribing.addAll(List.of(
                PUBLISHER + "FluxCreate$BaseSink",
                SCHEDULER + "PeriodicSchedulerTask",
                SCHEDULER + "PeriodicWorkerTask"));
        madeOnSubscribing.forEach(type -> hook(library, type, List.of("<init>"), note));
        UNICAST_SINKS.keySet().forEach(type -> hook(library, type, List.of("subscribe"), note));

        Advice multicast = invocation -> Activations.switchTo(requests, null);
        for (String sink : MULTICAST_SINKS) {
            hook(library, PUBLISHER + sink, List.of("tryEmitNext", "tryEmitComplete", "tryEmitError"), multicast);
        }
        for (String operator : MULTICAST_OPERATORS) {
            hook(library, PUBLISHER + operator, List.of("onNext", "onComplete", "onError"), multicast);
        }
    }

    private static void hookSignals(Declarations library, Map<String, List<String>> methodsByType, Advice advice) {
        methodsByType.forEach((type, methods) -> hook(library, type, methods, advice));
    }

    private static void hook(Declarations library, String type, List<String> methods, Advice advice) {
        methods.forEach(method -> library.hook(type, method, "..").optional().with(advice));
    }
}
