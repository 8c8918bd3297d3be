package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** The core of Jetty 12, with or without servlets. {@link Jetty12Servlets} adds what those need. */
final class Jetty12 implements Library {
    private static final String SERVER = "org.eclipse.jetty.server.";
    static final String REQUEST = SERVER + "Request";
    private static final String CONNECTION = SERVER + "ConnectionMetaData";
    private static final String STATE = SERVER + "internal.HttpChannelState";

    /** Which class declares {@code completeStream}. */
    enum Completion {
        IN_STATE,
        IN_INVOKER
    }

    private final Completion completion;

    Jetty12(Completion completion) {
        this.completion = completion;
    }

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
        Member unwrap = library.method(REQUEST, "unWrap", REQUEST);
        declareArrival(library, calls, unwrap);

        library.hook(SERVER + "handler.ContextHandler$ScopedContext", "run", "java.lang.Runnable", REQUEST)
                .with(call -> calls.resume(unwrap.call(call.second(), call.second())));

        Member requestOfCallback = library.field(STATE + "$ChannelCallback", "_request");
        library.hook(STATE + "$ChannelCallback", "failed", "java.lang.Throwable")
                .with(call -> {
                    ServerCalls.Call known = calls.get(requestOfCallback.get(call.self()));
                    if (known != null) {
                        known.fail((Throwable) call.first());
                    }
                    return null;
                });

        String owner = completion == Completion.IN_STATE ? STATE : STATE + "$HandlerInvoker";
        Member outer = completion == Completion.IN_STATE ? null : library.field(owner, "this$0");
        Member request = library.field(STATE, "_request");
        Member response = library.field(STATE, "_response");
        Member status = library.method(SERVER + "Response", "getStatus");
        library.hook(owner, "completeStream", "*", "java.lang.Throwable").with(call -> {
            Object state = outer == null ? call.self() : outer.get(call.self());
            calls.end(request.get(state), status.number(response.get(state)), call.second());
            return null;
        });
    }

    private static void declareArrival(Declarations library, OpenCalls calls, Member unwrap) {
        Member connectors = library.method(SERVER + "Server", "getConnectors");
        Member stateOf = library.field(STATE + "$ChannelRequest", "_httpChannelState");
        Member isHandled = library.field(STATE, "_handled");
        Member method = library.method(REQUEST, "getMethod");
        Member uri = library.method(REQUEST, "getHttpURI");
        Member path = library.method("org.eclipse.jetty.http.HttpURI", "getPath");
        Member headers = library.method(REQUEST, "getHeaders");
        Member header = library.method("org.eclipse.jetty.http.HttpFields", "get", "java.lang.String");
        Member connection = library.method(REQUEST, "getConnectionMetaData");
        Member local = library.method(CONNECTION, "getLocalSocketAddress");
        Member remote = library.method(CONNECTION, "getRemoteSocketAddress");

        // The span begins in the first handler below the Server, in which the OpenTelemetry agent begins its own.
        library.hook(SERVER + "Handler", "handle", REQUEST, SERVER + "Response", "*")
                .inSubtypes()
                .with(call -> {
                    Object request = unwrap.call(call.first(), call.first());
                    ServerCalls.Call known = calls.get(request);
                    if (known != null || request == null || connectors.appliesTo(call.self())) {
                        return calls.activate(known);
                    }
                    Object state = stateOf.appliesTo(request) ? stateOf.get(request) : null;
                    if (state == null || isHandled.isTrue(state)) {
                        // A later dispatch of a request that began before the recording.
                        return null;
                    }
                    return calls.begin(
                            request,
                            method.text(request),
                            path.text(uri.get(request)),
                            header.call(headers.get(request), ClientCalls.TRACEPARENT),
                            OpenCalls.portOf(local.get(connection.get(request))),
                            OpenCalls.portOf(remote.get(connection.get(request))));
                });
    }
}
