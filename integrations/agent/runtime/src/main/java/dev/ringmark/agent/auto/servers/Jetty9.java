package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** Jetty 9.4 to 11, where every request is a servlet request. */
final class Jetty9 implements Library {
    private static final String SERVER = "org.eclipse.jetty.server.";
    private static final String REQUEST = SERVER + "Request";
    private static final String CHANNEL = SERVER + "HttpChannel";

    @Override
    public String name() {
        return "Jetty";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        OpenCalls calls = tracing.shared(OpenCalls.class, OpenCalls::new);
        declareArrival(library, calls);

        Member request = library.method(CHANNEL, "getRequest");
        library.hook(CHANNEL, "handle").with(call -> calls.resume(request.get(call.self())));
        library.hook(SERVER + "handler.ContextHandler", "handle", REQUEST, "java.lang.Runnable")
                .with(call -> calls.resume(call.first()));

        // A request's first dispatch is no longer current when its exception gets here.
        library.hook(CHANNEL, "handleException", "java.lang.Throwable").with(call -> {
            Advice.Exit exit = calls.resume(request.get(call.self()));
            calls.failCurrent(call.first());
            return exit;
        });

        Member response = library.method(CHANNEL, "getResponse");
        Member status = library.method(SERVER + "Response", "getStatus");
        library.hook(CHANNEL, "onCompleted").with(call -> {
            calls.end(request.get(call.self()), status.number(response.get(call.self())), null);
            return null;
        });
    }

    private static void declareArrival(Declarations library, OpenCalls calls) {
        Member connectors = library.method(SERVER + "Server", "getConnectors");
        Member dispatch = library.method(REQUEST, "getDispatcherType");
        Member method = library.method(REQUEST, "getMethod");
        Member uri = library.method(REQUEST, "getRequestURI");
        Member header = library.method(REQUEST, "getHeader", "java.lang.String");
        Member channel = library.method(REQUEST, "getHttpChannel");
        Member local = library.method(CHANNEL, "getLocalAddress");
        Member remote = library.method(CHANNEL, "getRemoteAddress");

        // The span begins in the first handler below the Server, in which the OpenTelemetry agent begins its own.
        library.hook(SERVER + "Handler", "handle", "java.lang.String", REQUEST, "*", "*")
                .inSubtypes()
                .with(call -> {
                    Object request = call.second();
                    ServerCalls.Call known = calls.get(request);
                    if (known != null || request == null || connectors.appliesTo(call.self())) {
                        return calls.activate(known);
                    } else if (!(dispatch.get(request) instanceof Enum<?> type
                            && type.name().equals("REQUEST"))) {
                        return null;
                    }
                    return calls.begin(
                            request,
                            method.text(request),
                            uri.text(request),
                            header.call(request, ClientCalls.TRACEPARENT),
                            OpenCalls.portOf(local.get(channel.get(request))),
                            OpenCalls.portOf(remote.get(channel.get(request))));
                });
    }
}
