package dev.ringmark.agent.auto.clients;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.clients.PendingCalls.Pending;
import dev.ringmark.agent.auto.clients.PendingCalls.Target;
import dev.ringmark.agent.auto.http.ClientCalls;
import java.io.InterruptedIOException;
import java.net.Socket;

/**
 * OkHttp. A span lasts from {@code execute} or {@code enqueue} until the interceptors return the response's headers, so
 * it has the time in the dispatcher's queue.
 *
 * @param callType the class that implements {@code Call}
 * @param suffix what Kotlin adds to the name of its method that runs the interceptors
 */
record OkHttp(String callType, String suffix) implements ClientLibrary {
    static final OkHttp SINCE_4_4 = new OkHttp("okhttp3.internal.connection.RealCall", "$okhttp");
    static final OkHttp BEFORE_4_4 = new OkHttp("okhttp3.RealCall", "");

    private static final String CALL = "okhttp3.Call";
    private static final String CHAIN = "okhttp3.Interceptor$Chain";
    private static final String REQUEST = "okhttp3.Request";
    private static final String URL = "okhttp3.HttpUrl";

    @Override
    public String name() {
        return "OkHttp";
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        PendingCalls calls = new PendingCalls(tracing);
        declareCalls(library, calls);
        declareDispatcher(library, calls, tracing);
        if (tracing.options().propagates()) {
            declarePropagation(library, calls, tracing.newMap(PendingCalls.MAX_CALLS));
        }
    }

    private void declareCalls(Declarations library, PendingCalls calls) {
        Member isExecuted = library.method(CALL, "isExecuted");
        Member request = library.method(CALL, "request");
        Member method = library.method(REQUEST, "method");
        Member url = library.method(REQUEST, "url");
        Member host = library.method(URL, "host");
        Member port = library.method(URL, "port");
        Member path = library.method(URL, "encodedPath");
        Member status = library.method("okhttp3.Response", "code");
        Member callOfChain = library.method(CHAIN, "call");
        Member connection = library.method(CHAIN, "connection");
        Member socket = library.method("okhttp3.Connection", "socket");

        Advice begin = invocation -> {
            Object call = invocation.self();
            if (isExecuted.isTrue(call)) {
                return null;
            }
            Object to = url.get(request.get(call));
            calls.begin(
                    call,
                    method.text(request.get(call)),
                    new Target(null, host.text(to), port.number(to), path.text(to)));
            return (value, number, thrown) -> {
                if (thrown != null) {
                    calls.end(call, thrown);
                }
            };
        };
        library.hook(callType, "execute").with(begin);
        library.hook(callType, "enqueue", "okhttp3.Callback").with(begin);
        library.hook(callType, "getResponseWithInterceptorChain" + suffix)
                .with(invocation ->
                        (response, number, thrown) -> calls.end(invocation.self(), status.number(response), thrown));
        library.hook("okhttp3.internal.http.CallServerInterceptor", "intercept", CHAIN)
                .with(invocation -> {
                    Pending pending = calls.get(callOfChain.get(invocation.first()));
                    if (pending != null && socket.get(connection.get(invocation.first())) instanceof Socket used) {
                        pending.connectedFrom(used.getLocalPort());
                    }
                    return null;
                });
    }

    private void declareDispatcher(Declarations library, PendingCalls calls, Tracing tracing) {
        String task = callType + "$AsyncCall";
        Member callOfTask = library.field(task, "this$0");

        // A call that has waited is handed to the executor by the thread of another, so that cannot tell its request.
        Advice activate = invocation -> {
            Pending pending = calls.get(callOfTask.get(invocation.self()));
            return pending == null ? null : tracing.requests().activate(pending.request);
        };
        library.hook(task, "run").optional().with(activate);
        library.hook(task, "execute").optional().with(activate);

        // A task that is over while its call is pending was rejected. OkHttp gives the callback this exception.
        Advice endRejected = invocation -> {
            Object call =
                    callOfTask.get(callOfTask.appliesTo(invocation.self()) ? invocation.self() : invocation.first());
            if (calls.get(call) != null) {
                calls.end(call, new InterruptedIOException());
            }
            return null;
        };
        library.hook("okhttp3.Dispatcher", "finished", task).optional().with(endRejected);
        library.hook("okhttp3.Dispatcher", "finished$okhttp", task).optional().with(endRejected);
        library.hook(task, "failRejected$okhttp", "..").optional().with(endRejected);
    }

    /** Requests are immutable. But this interceptor's first act is to copy one, to add headers such as {@code Host}. */
    private static void declarePropagation(
            Declarations library, PendingCalls calls, WeakIdentityMap<String> headerByThread) {
        Member callOfChain = library.method(CHAIN, "call");
        Member request = library.method(CHAIN, "request");
        Member header = library.method(REQUEST, "header", "java.lang.String");
        Member setHeader = library.method(REQUEST + "$Builder", "header", "java.lang.String", "java.lang.String");

        library.hook("okhttp3.internal.http.BridgeInterceptor", "intercept", CHAIN)
                .with(invocation -> {
                    Pending pending = calls.get(callOfChain.get(invocation.first()));
                    if (pending != null
                            && pending.traceparent != null
                            && header.call(request.get(invocation.first()), ClientCalls.TRACEPARENT) == null) {
                        headerByThread.put(Thread.currentThread(), pending.traceparent);
                    }
                    return (value, number, thrown) -> headerByThread.remove(Thread.currentThread());
                });
        library.hook(REQUEST, "newBuilder").with(invocation -> {
            String traceparent = headerByThread.remove(Thread.currentThread());
            return traceparent == null
                    ? null
                    : (builder, number, thrown) -> setHeader.call(builder, ClientCalls.TRACEPARENT, traceparent);
        });
    }
}
