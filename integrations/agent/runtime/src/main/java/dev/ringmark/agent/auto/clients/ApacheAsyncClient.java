package dev.ringmark.agent.auto.clients;

import static dev.ringmark.agent.auto.clients.ApacheRequests.CLIENT;
import static dev.ringmark.agent.auto.clients.ApacheRequests.CORE;
import static dev.ringmark.agent.auto.clients.ApacheRequests.REQUEST;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.clients.PendingCalls.Pending;
import java.net.InetSocketAddress;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The asynchronous clients of Apache HttpClient 5, other than the minimal ones. The future that the service gets stands
 * for the call, and the span ends as that completes.
 */
final class ApacheAsyncClient implements ClientLibrary {
    private static final String SCOPE = CLIENT + "async.AsyncExecChain$Scope";
    private static final String FUTURE = CORE + "concurrent.ComplexFuture";
    private static final String CONTEXT = CORE + "http.protocol.HttpCoreContext";

    @Override
    public String name() {
        return "Apache HttpAsyncClient 5";
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        Calls calls = new Calls(library, tracing);
        library.hook(
                        CLIENT + "impl.async.InternalAbstractHttpAsyncClient",
                        "executeImmediate",
                        REQUEST,
                        "*",
                        SCOPE,
                        "..")
                .with(invocation -> calls.begin(invocation.first(), invocation.third()));
        library.hook(FUTURE, "completed", "*").with(invocation -> calls.complete(invocation.self(), null));
        library.hook(FUTURE, "failed", "*")
                .with(invocation -> calls.complete(invocation.self(), (Throwable) invocation.first()));
        library.hook(FUTURE, "cancel", "boolean")
                .with(invocation -> calls.byFuture.get(invocation.self()) == null
                        ? null
                        : calls.complete(invocation.self(), new CancellationException()));
        if (tracing.options().propagates()) {
            declarePropagation(library, calls, tracing.newMap(PendingCalls.MAX_CALLS));
        }
    }

    /** The last hook that knows the call comes before the request's interceptors, which may add a header of their own. */
    private static void declarePropagation(Declarations library, Calls calls, WeakIdentityMap<String> headerByRequest) {
        Advice remember = invocation -> {
            Object request = invocation.first();
            Pending pending = calls.byFuture.get(calls.futureOfScope.get(invocation.third()));
            if (request != null && pending != null && pending.traceparent != null) {
                headerByRequest.put(request, pending.traceparent);
            }
            return null;
        };
        library.hook(CLIENT + "impl.async.HttpAsyncMainClientExec", "execute", REQUEST, "*", SCOPE, "..")
                .with(remember);
        library.hook(CLIENT + "impl.async.H2AsyncMainClientExec", "execute", REQUEST, "*", SCOPE, "..")
                .with(remember);

        // The request is the client's own copy.
        Advice add = invocation -> {
            calls.requests.addTraceparent(invocation.first(), headerByRequest.remove(invocation.first()));
            return null;
        };
        library.hook(CORE + "http.impl.nio.ClientHttp1StreamHandler", "commitRequest", REQUEST, "..")
                .with(add);
        library.hook(CORE + "http2.impl.nio.ClientH2StreamHandler", "commitRequest", REQUEST, "..")
                .with(add);
    }

    /** A call's {@code HttpContext}, with what an earlier call left in it. */
    private record Context(
            @Nullable Object context,
            @Nullable Object earlierResponse,
            @Nullable Object earlierEndpoint) {}

    private static final class Calls {
        final PendingCalls byFuture;
        final ApacheRequests requests;
        final Member futureOfScope;
        private final Tracing tracing;
        private final WeakIdentityMap<Context> contexts;
        private final Member contextOfScope;
        private final Member route;
        private final Member host;
        private final Member response;
        private final Member status;
        private final Member endpoint;
        private final Member localAddress;

        Calls(Declarations library, Tracing tracing) {
            this.tracing = tracing;
            byFuture = new PendingCalls(tracing);
            contexts = tracing.newMap(PendingCalls.MAX_CALLS);
            requests = new ApacheRequests(library);
            futureOfScope = library.field(SCOPE, "cancellableDependency");
            contextOfScope = library.field(SCOPE, "clientContext");
            route = library.field(SCOPE, "route");
            host = library.method(CLIENT + "HttpRoute", "getTargetHost");
            response = library.method(CONTEXT, "getResponse");
            status = library.method(CORE + "http.HttpResponse", "getCode");
            endpoint = library.method(CONTEXT, "getEndpointDetails");
            localAddress = library.method(CORE + "http.EndpointDetails", "getLocalAddress");
        }

        Advice.@Nullable Exit begin(@Nullable Object request, @Nullable Object scope) throws Throwable {
            Object future = futureOfScope.get(scope);
            if (future == null
                    || !byFuture.begin(
                            future,
                            requests.methodOf(request),
                            requests.targetOf(host.get(route.get(scope)), request))) {
                return null;
            }
            Object context = contextOfScope.get(scope);
            contexts.put(future, new Context(context, response.get(context), endpoint.get(context)));
            return (value, number, thrown) -> {
                if (thrown != null) {
                    end(future, thrown);
                }
            };
        }

        /** Also puts the service's callback, which runs on an I/O thread, into the caller's request. */
        Advice.@Nullable Exit complete(Object future, @Nullable Throwable thrown) throws Throwable {
            Pending pending = end(future, thrown);
            return pending == null ? null : tracing.requests().activate(pending.request);
        }

        @SuppressWarnings("ReferenceEquality")
        private @Nullable Pending end(Object future, @Nullable Throwable thrown) throws Throwable {
            Pending pending = byFuture.get(future);
            if (pending == null) {
                return null;
            }
            Context known = contexts.remove(future);
            if (known != null) {
                Object last = response.get(known.context());
                Object connection = endpoint.get(known.context());
                boolean isAnswered = last != known.earlierResponse();
                pending.status = isAnswered ? status.number(last) : 0;
                if ((isAnswered || connection != known.earlierEndpoint())
                        && localAddress.get(connection) instanceof InetSocketAddress local) {
                    pending.connectedFrom(local.getPort());
                }
            }
            byFuture.end(future, thrown);
            return pending;
        }
    }
}
