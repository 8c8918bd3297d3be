package dev.ringmark.agent.auto.clients;

import static dev.ringmark.agent.auto.clients.ApacheRequests.CLIENT;
import static dev.ringmark.agent.auto.clients.ApacheRequests.CORE;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.clients.PendingCalls.Pending;
import java.net.InetSocketAddress;

/** The blocking clients of Apache HttpClient 5. A span lasts until the response's headers have come. */
final class ApacheClassicClient implements ClientLibrary {
    @Override
    public String name() {
        return "Apache HttpClient 5";
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        PendingCalls callsByThread = new PendingCalls(tracing);
        ApacheRequests requests = new ApacheRequests(library);
        Member status = library.method(CORE + "http.HttpResponse", "getCode");
        Member localAddress = library.method(CORE + "http.HttpConnection", "getLocalAddress");

        Advice execute = invocation -> {
            Thread thread = Thread.currentThread();
            Object request = invocation.second();
            return request != null
                            && callsByThread.begin(
                                    thread, requests.methodOf(request), requests.targetOf(invocation.first(), request))
                    ? (response, number, thrown) -> callsByThread.end(thread, status.number(response), thrown)
                    : null;
        };
        library.hook(CLIENT + "impl.classic.InternalHttpClient", "doExecute", "*", "*", "*")
                .with(execute);
        library.hook(CLIENT + "impl.classic.MinimalHttpClient", "doExecute", "*", "*", "*")
                .with(execute);

        // All interceptors have run by then, and so has any that adds a traceparent of its own.
        library.hook(CORE + "http.impl.io.DefaultBHttpClientConnection", "sendRequestHeader", "*")
                .with(invocation -> {
                    Pending pending = callsByThread.get(Thread.currentThread());
                    if (pending == null) {
                        return null;
                    }
                    if (localAddress.get(invocation.self()) instanceof InetSocketAddress local) {
                        pending.connectedFrom(local.getPort());
                    }
                    // The request may be the service's own, which it may send again for another.
                    return requests.addTraceparent(invocation.first(), pending.traceparent)
                            ? (value, number, thrown) -> requests.removeTraceparent(invocation.first())
                            : null;
                });
    }
}
