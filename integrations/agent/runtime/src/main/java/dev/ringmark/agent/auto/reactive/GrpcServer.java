package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.Protocol;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The servers of grpc-java. The hooks are in grpc-core, which every transport uses and grpc-netty-shaded does not shade. */
final class GrpcServer implements Library {
    private static final String TRANSPORT_LISTENER = "io.grpc.internal.ServerImpl$ServerTransportListenerImpl";
    private static final String STREAM_LISTENER =
            "io.grpc.internal.ServerImpl$JumpToApplicationThreadServerStreamListener";
    private static final String CALLBACK = "io.grpc.internal.ContextRunnable";
    private static final int MAX_OPEN = 1 << 17;

    @Override
    public String name() {
        return "gRPC's server";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        GrpcApi grpc = new GrpcApi(library);
        WeakIdentityMap<ServerCalls.Call> byStream = tracing.newMap(MAX_OPEN);
        declareSpan(library, tracing, grpc, byStream);
        declareCallbacks(library, tracing, grpc, byStream);
    }

    private static void declareSpan(
            Declarations library, Tracing tracing, GrpcApi grpc, WeakIdentityMap<ServerCalls.Call> byStream) {
        ServerCalls calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        Member attributes = library.method("io.grpc.internal.ServerStream", "getAttributes");
        Member fullName = library.method("io.grpc.MethodDescriptor", "getFullMethodName");

        library.hook(TRANSPORT_LISTENER, "streamCreated", "*", "java.lang.String", "io.grpc.Metadata")
                .with(invocation -> {
                    Object stream = Objects.requireNonNull(invocation.first());
                    Object connection = attributes.get(stream);
                    ServerCalls.Call call = calls.begin(
                            Protocol.GRPC,
                            "POST",
                            "/" + invocation.second(),
                            grpc.traceparent(Objects.requireNonNull(invocation.third())),
                            grpc.localPort(connection),
                            grpc.remotePort(connection));
                    if (!byStream.put(stream, call)) {
                        tracing.countLoss();
                    }
                    return tracing.requests().activate(call);
                });
        // Made only for a method that the server has.
        library.hook("io.grpc.internal.ServerCallImpl", "<init>", "*", "io.grpc.MethodDescriptor", "..")
                .with(invocation -> {
                    ServerCalls.Call call = byStream.get(invocation.first());
                    if (call != null) {
                        call.route("/" + fullName.text(invocation.second()));
                    }
                    return null;
                });
        Advice close = invocation -> {
            end(grpc, byStream.remove(invocation.self()), invocation.first());
            return null;
        };
        library.hook("io.grpc.internal.AbstractServerStream", "close", "io.grpc.Status", "*")
                .with(close);
        library.hook(
                        "io.grpc.inprocess.InProcessTransport$InProcessStream$InProcessServerStream",
                        "close",
                        "io.grpc.Status",
                        "*")
                .optional()
                .with(close);
    }

    /** Each call has a context of its own, in which gRPC runs all of its interceptors, its method and its listeners. */
    private static void declareCallbacks(
            Declarations library, Tracing tracing, GrpcApi grpc, WeakIdentityMap<ServerCalls.Call> byStream) {
        Requests requests = tracing.requests();
        WeakIdentityMap<ServerCalls.Call> byContext = tracing.newMap(MAX_OPEN);
        Member stream = library.field(STREAM_LISTENER, "stream");
        Member context = library.field(STREAM_LISTENER, "context");
        Member callbackContext = library.field(CALLBACK, "context");

        library.hook(STREAM_LISTENER, "<init>", "..").with(invocation -> (value, number, thrown) -> {
            ServerCalls.Call call = byStream.get(stream.get(invocation.self()));
            if (call != null) {
                byContext.put(Objects.requireNonNull(context.get(invocation.self())), call);
            }
        });
        library.hook(CALLBACK, "run").with(invocation -> {
            ServerCalls.Call call = byContext.get(callbackContext.get(invocation.self()));
            return call == null ? null : Activations.switchTo(requests, call);
        });
        // These hand callbacks to the executor, so that a wait in its queue is the request's.
        Advice handOver = invocation -> Activations.switchTo(requests, byContext.get(context.get(invocation.self())));
        library.hook(STREAM_LISTENER, "messagesAvailable", "*").with(handOver);
        library.hook(STREAM_LISTENER, "halfClosed").with(handOver);
        library.hook(STREAM_LISTENER, "closed", "io.grpc.Status").with(invocation -> {
            // It is still open only if it was cancelled.
            end(grpc, byStream.remove(stream.get(invocation.self())), invocation.first());
            return handOver.enter(invocation);
        });
        library.hook(STREAM_LISTENER + "$1Closed", "runInContext").with(invocation -> {
            byContext.remove(callbackContext.get(invocation.self()));
            return null;
        });
    }

    private static void end(GrpcApi grpc, ServerCalls.@Nullable Call call, @Nullable Object status) throws Throwable {
        if (call != null) {
            long code = grpc.code(status);
            call.end(code, code == 0 ? null : grpc.cause(status));
        }
    }
}
