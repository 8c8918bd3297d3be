package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.agent.auto.http.Protocol;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.net.URI;
import java.util.List;
import java.util.ListIterator;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The JDK's {@code com.sun.net.httpserver.HttpServer}. A span lasts until the handler has returned and the response is complete. */
final class JdkHttpServer implements Library {
    private static final String EXCHANGE = "sun.net.httpserver.ExchangeImpl";
    private static final String CHAIN = "com.sun.net.httpserver.Filter$Chain";

    /** The handler's return and the response's end come in either order, and maybe on two threads. */
    private record OpenExchange(ServerCalls.Call call, AtomicBoolean isHalfDone) {
        void endHalf(long status) {
            if (isHalfDone.getAndSet(true)) {
                call.end(Math.max(0, status), null);
            }
        }
    }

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
        WeakIdentityMap<OpenExchange> open = tracing.newMap(OpenCalls.MAX_CALLS);
        Member status = library.method(EXCHANGE, "getResponseCode");
        declareArrival(library, tracing, open, status);

        // Closing the response's body makes this event. Closing an exchange that has no response makes none.
        Member exchangeOf = library.field("sun.net.httpserver.Event", "exchange");
        library.hook("sun.net.httpserver.ServerImpl", "addEvent", "*").with(call -> {
            endResponse(open, exchangeOf.get(call.first()), status);
            return null;
        });
        library.hook(EXCHANGE, "close").with(call -> (value, number, thrown) -> endResponse(open, call.self(), status));
    }

    private static void declareArrival(
            Declarations library, Tracing tracing, WeakIdentityMap<OpenExchange> open, Member status) {
        ServerCalls calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        OpenCalls openCalls = tracing.shared(OpenCalls.class, OpenCalls::new);
        Member plain = library.field("sun.net.httpserver.HttpExchangeImpl", "impl");
        Member secure = library.field("sun.net.httpserver.HttpsExchangeImpl", "impl");
        Member isClosed = library.field(EXCHANGE, "closed");
        Member position = library.field(CHAIN, "iter");
        Member context = library.method(EXCHANGE, "getHttpContext");
        Member filters = library.method("com.sun.net.httpserver.HttpContext", "getFilters");
        Member method = library.method(EXCHANGE, "getRequestMethod");
        Member uri = library.method(EXCHANGE, "getRequestURI");
        Member headers = library.method(EXCHANGE, "getRequestHeaders");
        Member header = library.method("com.sun.net.httpserver.Headers", "getFirst", "java.lang.String");
        Member local = library.method(EXCHANGE, "getLocalAddress");
        Member remote = library.method(EXCHANGE, "getRemoteAddress");

        // Runs before each filter, and before the handler.
        library.hook(CHAIN, "doFilter", "*").with(invocation -> {
            Object given = invocation.first();
            Object exchange =
                    plain.appliesTo(given) ? plain.get(given) : secure.appliesTo(given) ? secure.get(given) : null;
            OpenExchange known = open.get(exchange);
            if (known != null) {
                return openCalls.activate(known.call());
            } else if (exchange == null
                    || status.number(exchange) > 0
                    || isClosed.isTrue(exchange)
                    || isBeforeOpenTelemetry(position.get(invocation.self()), filters.get(context.get(exchange)))) {
                return null;
            }
            ServerCalls.Call call = calls.begin(
                    Protocol.HTTP,
                    method.text(exchange),
                    uri.get(exchange) instanceof URI target ? target.getRawPath() : null,
                    (String) header.call(headers.get(exchange), ClientCalls.TRACEPARENT),
                    OpenCalls.portOf(local.get(exchange)),
                    OpenCalls.portOf(remote.get(exchange)));
            OpenExchange begun = new OpenExchange(call, new AtomicBoolean());
            if (!open.put(exchange, begun)) {
                begun.isHalfDone().set(true);
            }
            Requests.Activation activation = tracing.requests().activate(call);
            return (value, number, thrown) -> {
                try (activation) {
                    if (thrown != null) {
                        // The server closes the connection, but not the exchange.
                        call.fail(thrown);
                        endResponse(open, exchange, status);
                    }
                    begun.endHalf(status.number(exchange));
                }
            };
        });
    }

    /** That agent begins its span in the first filter, and ours takes its trace id. */
    private static boolean isBeforeOpenTelemetry(@Nullable Object position, @Nullable Object filters) {
        return position instanceof ListIterator<?> iterator
                && !iterator.hasPrevious()
                && iterator.hasNext()
                && filters instanceof List<?> list
                && !list.isEmpty()
                && list.get(0).getClass().getName().startsWith("io.opentelemetry.");
    }

    private static void endResponse(WeakIdentityMap<OpenExchange> open, @Nullable Object exchange, Member status)
            throws Throwable {
        OpenExchange ending = open.remove(exchange);
        if (ending != null) {
            ending.endHalf(status.number(exchange));
        }
    }
}
