package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** Apache Tomcat, whose own classes have the same names with {@code javax} and {@code jakarta}. */
final class Tomcat implements Library {
    private static final String ADAPTER = "org.apache.catalina.connector.CoyoteAdapter";
    private static final String REQUEST = "org.apache.catalina.connector.Request";
    private static final String RESPONSE = "org.apache.catalina.connector.Response";
    private static final String COYOTE_REQUEST = "org.apache.coyote.Request";
    private static final String MESSAGE_BYTES = "org.apache.tomcat.util.buf.MessageBytes";
    private static final String ASYNC_CONTEXT = "org.apache.catalina.core.AsyncContextImpl";
    private static final String ASYNC_TASK = ASYNC_CONTEXT + "$RunnableWrapper";

    /** {@code MessageBytes.T_BYTES}. */
    private static final int UNDECODED = 2;

    @Override
    public String name() {
        return "Tomcat";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        OpenCalls calls = tracing.shared(OpenCalls.class, OpenCalls::new);
        declareArrival(library, calls);

        Member coyoteRequest = library.method(REQUEST, "getCoyoteRequest");
        Member requestOfTask = library.field(ASYNC_TASK, "coyoteRequest");
        library.hook("org.apache.catalina.core.StandardEngineValve", "invoke", REQUEST, RESPONSE)
                .with(call -> calls.resume(coyoteRequest.get(call.first())));
        library.hook(ADAPTER, "asyncDispatch", COYOTE_REQUEST, "..").with(call -> calls.resume(call.first()));
        library.hook(ASYNC_TASK, "run").with(call -> calls.resume(requestOfTask.get(call.self())));

        library.hook("org.apache.catalina.core.StandardWrapperValve", "exception", REQUEST, RESPONSE, "..")
                .with(call -> {
                    calls.failCurrent(call.third());
                    return null;
                });
        library.hook(ASYNC_CONTEXT, "setErrorState", "java.lang.Throwable", "..")
                .with(call -> {
                    calls.failCurrent(call.first());
                    return null;
                });

        // However a request ends, it is recycled, and before its response is.
        Member response = library.method(REQUEST, "getResponse");
        Member status = library.method(RESPONSE, "getStatus");
        library.hook(REQUEST, "recycle").with(call -> {
            Object key = coyoteRequest.get(call.self());
            if (calls.get(key) != null) {
                calls.end(key, status.number(response.get(call.self())), null);
            }
            return null;
        });
    }

    private static void declareArrival(Declarations library, OpenCalls calls) {
        Member method = library.method(REQUEST, "getMethod");
        Member header = library.method(REQUEST, "getHeader", "java.lang.String");
        Member port = library.method(REQUEST, "getLocalPort");
        Member peerPort = library.method(REQUEST, "getRemotePort");
        Member uri = library.method(COYOTE_REQUEST, "requestURI");
        Member type = library.method(MESSAGE_BYTES, "getType");
        Member bytes = library.method(MESSAGE_BYTES, "getByteChunk");

        // Just inside service(), where the OpenTelemetry agent begins its span.
        library.hook(ADAPTER, "postParseRequest", COYOTE_REQUEST, REQUEST, "..").with(call -> {
            Object key = call.first();
            // RewriteValve parses a request again.
            if (key == null || calls.get(key) != null) {
                return null;
            }
            Object request = call.second();
            Object target = uri.get(key);
            return calls.begin(
                    key,
                    method.text(request),
                    // In some versions MessageBytes.toString changes the type, and the URI is then not decoded.
                    String.valueOf(type.number(target) == UNDECODED ? bytes.get(target) : target),
                    header.call(request, ClientCalls.TRACEPARENT),
                    port.number(request),
                    peerPort.number(request));
        });
    }
}
