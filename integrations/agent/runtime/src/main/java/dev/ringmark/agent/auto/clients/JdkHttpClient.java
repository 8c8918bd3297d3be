package dev.ringmark.agent.auto.clients;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.clients.PendingCalls.Pending;
import dev.ringmark.agent.auto.clients.PendingCalls.Target;
import dev.ringmark.agent.auto.http.ClientCalls;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's {@code java.net.http.HttpClient}. A {@code MultiExchange} is one call, with an {@code Exchange} for each
 * redirect. The span ends just before the call's future completes, so when the body handler has its result.
 */
final class JdkHttpClient implements ClientLibrary {
    private static final String INTERNAL = "jdk.internal.net.http.";
    private static final String CALL = INTERNAL + "MultiExchange";
    private static final String EXCHANGE = INTERNAL + "Exchange";
    private static final String REQUEST = INTERNAL + "HttpRequestImpl";
    private static final String RESPONSE = INTERNAL + "Response";

    @Override
    public String name() {
        return "the JDK's HttpClient";
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        PendingCalls calls = new PendingCalls(tracing);
        declareBeginning(library, calls);
        declareEnds(library, calls);
        if (tracing.options().propagates()) {
            declarePropagation(library, calls);
        }
    }

    private static void declareBeginning(Declarations library, PendingCalls calls) {
        Member request = library.field(CALL, "request");
        Member method = library.method(REQUEST, "method");
        Member uri = library.method(REQUEST, "uri");

        // Both send and sendAsync come here on the caller's thread.
        library.hook(CALL, "responseAsync", "java.util.concurrent.Executor").with(invocation -> {
            Object call = invocation.self();
            if (uri.get(request.get(call)) instanceof URI to) {
                calls.begin(
                        call,
                        method.text(request.get(call)),
                        new Target(to.getScheme(), to.getHost(), to.getPort(), to.getRawPath()));
            }
            return (value, number, thrown) -> {
                if (thrown != null) {
                    calls.end(call, thrown);
                }
            };
        });
    }

    @SuppressWarnings("ReferenceEquality")
    private static void declareEnds(Declarations library, PendingCalls calls) {
        Member currentExchange = library.field(CALL, "exchange");
        Member exchangeOfResponse = library.field(RESPONSE, "exchange");
        Member callOfExchange = library.field(EXCHANGE, "multi");
        Member status = library.field(RESPONSE, "statusCode");
        Member stream = library.field(EXCHANGE, "exchImpl");
        Member connection = library.method(INTERNAL + "ExchangeImpl", "connection");
        Member channel = library.method(INTERNAL + "HttpConnection", "channel");
        Ending ending = (call, thrown) -> {
            Pending pending = calls.get(call);
            if (pending != null) {
                if (channel.get(connection.get(stream.get(currentExchange.get(call)))) instanceof SocketChannel used) {
                    // Unlike the channel, its socket knows the port after it is closed.
                    pending.connectedFrom(used.socket().getLocalPort());
                }
                calls.end(call, thrown);
            }
        };

        // It returns the next request, or null if this response is the last.
        library.hook(CALL, "responseFilters", RESPONSE).with(invocation -> (next, number, thrown) -> {
            Pending pending = calls.get(invocation.self());
            if (pending != null && next == null && thrown == null) {
                pending.status = status.number(invocation.first());
            }
        });
        // One is also made for each redirect, and for each response that the server pushes.
        library.hook(INTERNAL + "HttpResponseImpl", "<init>", "*", RESPONSE, "..")
                .with(invocation -> {
                    Object exchange = exchangeOfResponse.get(invocation.second());
                    Object call = callOfExchange.get(exchange);
                    Pending pending = calls.get(call);
                    if (pending != null && pending.status != 0 && exchange == currentExchange.get(call)) {
                        ending.end(call, null);
                    }
                    return null;
                });
        // Despite its name, each failure passes through it.
        library.hook(CALL, "whenCancelled", "java.lang.Throwable")
                .with(invocation -> (future, number, thrown) -> ending.end(
                        invocation.self(), future instanceof CompletableFuture<?> failed ? failureOf(failed) : thrown));

        // From JDK 21 on, shutdownNow fails the futures directly.
        Member aborted =
                library.field(INTERNAL + "HttpClientImpl$PendingRequest", "mex").optional();
        library.hook(INTERNAL + "HttpClientImpl$PendingRequest", "abort", "java.lang.Throwable")
                .optional()
                .with(invocation -> {
                    if (aborted.appliesTo(invocation.self())) {
                        ending.end(aborted.get(invocation.self()), (Throwable) invocation.first());
                    }
                    return null;
                });
    }

    private static void declarePropagation(Declarations library, PendingCalls calls) {
        Member headers = library.method(REQUEST, "headers");
        Member header = library.method("java.net.http.HttpHeaders", "firstValue", "java.lang.String");
        Member setHeader = library.method(REQUEST, "setSystemHeader", "java.lang.String", "java.lang.String");

        // The request is the client's own copy, and a new one for each redirect.
        library.hook(CALL, "requestFilters", REQUEST).with(invocation -> {
            Pending pending = calls.get(invocation.self());
            if (pending != null
                    && pending.traceparent != null
                    && header.call(headers.get(invocation.first()), ClientCalls.TRACEPARENT) instanceof Optional<?> own
                    && own.isEmpty()) {
                setHeader.call(invocation.first(), ClientCalls.TRACEPARENT, pending.traceparent);
            }
            return null;
        });
    }

    private static @Nullable Throwable failureOf(CompletableFuture<?> future) {
        try {
            future.getNow(null);
            return null;
        } catch (CompletionException e) {
            return e.getCause() == null ? e : e.getCause();
        } catch (CancellationException e) {
            return e;
        }
    }

    @FunctionalInterface
    private interface Ending {
        void end(@Nullable Object call, @Nullable Throwable thrown) throws Throwable;
    }
}
