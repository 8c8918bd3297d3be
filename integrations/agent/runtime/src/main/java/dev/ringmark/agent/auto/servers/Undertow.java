package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** Undertow's servlet container. A span begins on the I/O thread, so it includes the wait for a worker. */
final class Undertow implements Library {
    private static final String EXCHANGE = "io.undertow.server.HttpServerExchange";
    private static final String CONNECTION = "io.undertow.server.ServerConnection";
    private static final String HANDLERS = "io.undertow.servlet.handlers.";

    @Override
    public String name() {
        return "Undertow";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        OpenCalls calls = tracing.shared(OpenCalls.class, OpenCalls::new);
        declareArrival(library, calls);

        library.hook("io.undertow.servlet.spec.ServletContextImpl", "invokeRunnable", EXCHANGE, "*")
                .with(call -> calls.resume(call.first()));

        Member context = library.method(HANDLERS + "ServletRequestContext", "current");
        Member dispatch = library.method(HANDLERS + "ServletRequestContext", "getDispatcherType");
        Advice.Exit noteFailure = (value, number, thrown) -> calls.failCurrent(thrown);
        // The application may catch what a forward or an include throws.
        library.hook(HANDLERS + "ServletDispatchingHandler", "handleRequest", EXCHANGE)
                .with(call -> dispatch.get(context.get(call.self())) instanceof Enum<?> type
                                && (type.name().equals("REQUEST") || type.name().equals("ASYNC"))
                        ? noteFailure
                        : null);
    }

    private static void declareArrival(Declarations library, OpenCalls calls) {
        Member method = library.method(EXCHANGE, "getRequestMethod");
        Member uri = library.method(EXCHANGE, "getRequestURI");
        Member headers = library.method(EXCHANGE, "getRequestHeaders");
        Member header = library.method("io.undertow.util.HeaderMap", "getFirst", "java.lang.String");
        Member connection = library.method(EXCHANGE, "getConnection");
        Member local = library.method(CONNECTION, "getLocalAddress");
        Member remote = library.method(CONNECTION, "getPeerAddress");

        library.hook(HANDLERS + "ServletInitialHandler", "handleRequest", EXCHANGE)
                .with(call -> {
                    Object exchange = call.first();
                    if (exchange == null || calls.get(exchange) != null) {
                        return calls.resume(exchange);
                    }
                    return calls.begin(
                            exchange,
                            String.valueOf(method.get(exchange)),
                            withoutAuthority(String.valueOf(uri.get(exchange))),
                            header.call(headers.get(exchange), ClientCalls.TRACEPARENT),
                            OpenCalls.portOf(local.get(connection.get(exchange))),
                            OpenCalls.portOf(remote.get(connection.get(exchange))));
                });
        // Only to check that the core fits, which may be in another class loader: see Core.
        library.method(EXCHANGE, "invokeExchangeCompleteListeners");
    }

    /** The target may be a whole URL, with credentials. */
    private static String withoutAuthority(String target) {
        int scheme = target.startsWith("/") ? -1 : target.indexOf("://");
        if (scheme < 0) {
            return target;
        }
        int path = target.indexOf('/', scheme + "://".length());
        return path < 0 ? "/" : target.substring(path);
    }

    /** The hooks in {@code undertow-core}, whose class loader does not see the servlet container in WildFly. */
    static final class Core implements Library {
        @Override
        public String name() {
            return "Undertow's core";
        }

        @Override
        public boolean isWanted(Set<AutoOptions.Kind> kinds) {
            return kinds.contains(AutoOptions.Kind.HTTP);
        }

        @Override
        public void declare(Declarations library, Tracing tracing) {
            OpenCalls calls = tracing.shared(OpenCalls.class, OpenCalls::new);
            Member status = library.method(EXCHANGE, "getStatusCode");

            library.hook("io.undertow.server.Connectors", "executeRootHandler", "*", EXCHANGE)
                    .with(call -> calls.resume(call.second()));
            library.hook(EXCHANGE, "invokeExchangeCompleteListeners").with(call -> {
                calls.end(call.self(), status.number(call.self()), null);
                return null;
            });
        }
    }
}
