package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.agent.auto.http.Protocol;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JDK's {@code com.sun.net.httpserver.HttpServer}. */
final class JdkHttpServer implements Library {
    private static final String EXCHANGE = "com.sun.net.httpserver.HttpExchange";

    @Override
    public String name() {
        return "the JDK's HttpServer";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        ServerCalls calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        Member method = library.method(EXCHANGE, "getRequestMethod");
        Member uri = library.method(EXCHANGE, "getRequestURI");
        Member headers = library.method(EXCHANGE, "getRequestHeaders");
        Member header = library.method("com.sun.net.httpserver.Headers", "getFirst", "java.lang.String");
        Member local = library.method(EXCHANGE, "getLocalAddress");
        Member remote = library.method(EXCHANGE, "getRemoteAddress");
        Member status = library.method(EXCHANGE, "getResponseCode");

        library.hook("sun.net.httpserver.ServerImpl$Exchange$LinkHandler", "handle", EXCHANGE)
                .with(invocation -> {
                    Object exchange = invocation.first();
                    ServerCalls.Call call = calls.begin(
                            Protocol.HTTP,
                            method.text(exchange),
                            uri.get(exchange) instanceof URI target ? target.getRawPath() : null,
                            (String) header.call(headers.get(exchange), ClientCalls.TRACEPARENT),
                            portOf(local.get(exchange)),
                            portOf(remote.get(exchange)));
                    Requests.Activation activation = tracing.requests().activate(call);
                    return (value, number, thrown) -> {
                        try (activation) {
                            call.end(Math.max(0, status.number(exchange)), thrown);
                        }
                    };
                });
    }

    private static int portOf(@Nullable Object address) {
        return address instanceof InetSocketAddress socket ? socket.getPort() : 0;
    }
}
