package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.agent.auto.http.Protocol;
import dev.ringmark.options.AutoOptions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls of grpc-java's channels, below all interceptors. A call's own retries are part of its span. */
final class GrpcClient implements Library {
    private static final String CALL = "io.grpc.internal.ClientCallImpl";
    private static final String STREAM_LISTENER = CALL + "$ClientStreamListenerImpl";
    private static final String CHANNEL = "io.grpc.internal.ManagedChannelImpl";
    private static final String DELAYED_CALL = "io.grpc.internal.DelayedClientCall";
    private static final String PENDING_CALL = CHANNEL + "$RealChannel$PendingCall";
    private static final int UNKNOWN = 2;
    private static final int MAX_OPEN = 1 << 17;

    private record OpenCall(ClientCalls.Call span, @Nullable Request caller) {}

    @Override
    public String name() {
        return "gRPC's client";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.CLIENT);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        Probe probe = new Probe(library, tracing);
        probe.declareCalls(library);
        probe.declarePendingCalls(library);
        probe.declareCallbacks(library);
    }

    private static final class Probe {
        private final Tracing tracing;
        private final ClientCalls calls;
        private final GrpcApi grpc;
        private final WeakIdentityMap<OpenCall> open;
        /** By the call that waits, its listener, and its metadata, which is all that the real call shares with it. */
        private final WeakIdentityMap<OpenCall> pending;

        private final Member fullName;
        private final Member overriddenAuthority;
        private final Member authority;

        Probe(Declarations library, Tracing tracing) {
            this.tracing = tracing;
            calls = tracing.shared(ClientCalls.class, ClientCalls::new);
            grpc = new GrpcApi(library);
            open = tracing.newMap(MAX_OPEN);
            pending = tracing.newMap(MAX_OPEN);
            fullName = library.method("io.grpc.MethodDescriptor", "getFullMethodName");
            overriddenAuthority = library.method("io.grpc.CallOptions", "getAuthority");
            authority = library.method("io.grpc.Channel", "authority");
        }

        void declareCalls(Declarations library) {
            Member method = library.field(CALL, "method");
            Member options = library.field(CALL, "callOptions");
            Member stream = library.field(CALL, "stream");
            Member attributes = library.method(CALL, "getAttributes");
            Member provider = library.field(CALL, "clientStreamProvider").optional();
            Member channel =
                    library.field(CHANNEL + "$ChannelStreamProvider", "this$0").optional();
            Member oldProvider = library.field(CALL, "clientTransportProvider").optional();
            Member oldChannel = library.field(CHANNEL + "$ChannelTransportProvider", "this$0")
                    .optional();

            library.hook(CALL, "start", "*", "io.grpc.Metadata").with(invocation -> {
                Object self = invocation.self();
                Object metadata = invocation.second();
                if (metadata == null || stream.get(self) != null) {
                    // gRPC refuses such a start.
                    return null;
                }
                OpenCall call = pending.remove(metadata);
                if (call == null) {
                    Object owner = provider.appliesTo(self)
                            ? getIfAny(channel, provider.get(self))
                            : getIfAny(oldChannel, getIfAny(oldProvider, self));
                    call = begin(method.get(self), options.get(self), owner, metadata);
                }
                if (!open.put(self, call)) {
                    tracing.countLoss();
                }
                return (value, number, thrown) -> {
                    OpenCall failed = thrown == null ? null : open.remove(self);
                    if (failed != null) {
                        failed.span().end(UNKNOWN, thrown);
                    }
                };
            });
            library.hook(CALL, "closeObserver", "*", "io.grpc.Status", "*").with(invocation -> {
                OpenCall call = open.remove(invocation.self());
                if (call != null) {
                    call.span().connectedFrom(grpc.localPort(attributes.get(invocation.self())));
                }
                return end(call, invocation.second());
            });
        }

        /** Until its name is resolved, a channel holds calls back, and later starts them on a thread of its own. */
        void declarePendingCalls(Declarations library) {
            Member method = library.field(PENDING_CALL, "method").optional();
            Member options = library.field(PENDING_CALL, "callOptions").optional();
            Member channel = library.field(PENDING_CALL, "this$1").optional();
            Member started = library.field(DELAYED_CALL, "listener").optional();
            Member listener = library.field(DELAYED_CALL, "delayedListener").optional();
            Member closedCall = library.field(DELAYED_CALL + "$CloseListenerRunnable", "this$0")
                    .optional();
            Member closedStatus = library.field(DELAYED_CALL + "$CloseListenerRunnable", "status")
                    .optional();
            Member drainedCall = library.field(DELAYED_CALL + "$1DrainListenerRunnable", "this$0")
                    .optional();

            library.hook(DELAYED_CALL, "start", "*", "io.grpc.Metadata")
                    .optional()
                    .with(invocation -> {
                        Object self = invocation.self();
                        Object metadata = invocation.second();
                        if (metadata == null || !method.appliesTo(self) || started.get(self) != null) {
                            return null;
                        }
                        OpenCall call = begin(method.get(self), options.get(self), channel.get(self), metadata);
                        if (!pending.put(self, call) || !pending.put(metadata, call)) {
                            tracing.countLoss();
                        }
                        return (value, number, thrown) -> {
                            Object delayed = listener.get(self);
                            if (delayed != null) {
                                pending.put(delayed, call);
                            }
                        };
                    });
            // The ends of a call that never became real: it was cancelled, or its configuration refused it.
            library.hook(DELAYED_CALL + "$CloseListenerRunnable", "runInContext")
                    .optional()
                    .with(invocation -> end(
                            pending.remove(closedCall.get(invocation.self())), closedStatus.get(invocation.self())));
            library.hook(DELAYED_CALL + "$DelayedListener", "onClose", "io.grpc.Status", "*")
                    .optional()
                    .with(invocation -> end(pending.remove(invocation.self()), invocation.first()));
            // What arrives before the real call has taken over is passed on by a task of its own.
            library.hook(DELAYED_CALL + "$1DrainListenerRunnable", "runInContext")
                    .optional()
                    .with(invocation -> switchToCaller(pending.get(drainedCall.get(invocation.self()))));
        }

        void declareCallbacks(Declarations library) {
            Member callOfListener = library.field(STREAM_LISTENER, "this$0");
            for (String callback : List.of("$1HeadersRead", "$1MessagesAvailable", "$1StreamOnReady")) {
                Member listener = library.field(STREAM_LISTENER + callback, "this$1");
                library.hook(STREAM_LISTENER + callback, "runInContext")
                        .with(invocation ->
                                switchToCaller(open.get(callOfListener.get(listener.get(invocation.self())))));
            }
        }

        private OpenCall begin(
                @Nullable Object method, @Nullable Object options, @Nullable Object channel, Object metadata)
                throws Throwable {
            String traceparent = calls.traceparent();
            if (traceparent != null && grpc.traceparent(metadata) == null) {
                grpc.addTraceparent(metadata, traceparent);
            }
            String target = overriddenAuthority.text(options);
            target = target != null ? target : Objects.requireNonNullElse(authority.text(channel), "");
            return new OpenCall(
                    calls.begin(
                            Protocol.GRPC,
                            "POST",
                            Addresses.hostOfAuthority(target),
                            Addresses.portOfAuthority(target),
                            "/" + fullName.text(method)),
                    tracing.requests().current());
        }

        /** The listener is then told in the caller's request. */
        private Advice.@Nullable Exit end(@Nullable OpenCall call, @Nullable Object status) throws Throwable {
            if (call == null) {
                return null;
            }
            long code = grpc.code(status);
            call.span().end(code, code == 0 ? null : grpc.cause(status));
            return switchToCaller(call);
        }

        private Advice.@Nullable Exit switchToCaller(@Nullable OpenCall call) {
            return call == null ? null : Activations.switchTo(tracing.requests(), call.caller());
        }

        private static @Nullable Object getIfAny(Member field, @Nullable Object owner) throws Throwable {
            return field.appliesTo(owner) ? field.get(owner) : null;
        }
    }
}
