package dev.ringmark.agent.auto.reactive;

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
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The HTTP server of Reactor Netty 1.0 and later. {@link WebFlux} adds the route. */
final class ReactorNettyServer implements Library {
    private static final String OPERATIONS = "reactor.netty.http.server.HttpServerOperations";
    private static final int FIRST_SERVER_ERROR = 500;
    private static final int SWITCHING_PROTOCOLS = 101;

    // Values of statusAndHeadersSent.
    private static final int NOTHING_SENT = 0;
    private static final int BODY_SENT = 2;

    @Override
    public String name() {
        return "Reactor Netty";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        WeakIdentityMap<NettyExchanges.Exchange> open = tracing.shared(NettyExchanges.class, NettyExchanges::new).open;
        declareBeginning(library, tracing, open);
        declareEnds(library, tracing.requests(), open);
        new NettyBodies(library, tracing, open).declare(library);
    }

    private static void declareBeginning(
            Declarations library, Tracing tracing, WeakIdentityMap<NettyExchanges.Exchange> open) {
        ServerCalls calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        Member received = library.field("reactor.netty.http.server.HttpServerState", "REQUEST_RECEIVED");
        Member method = library.method(OPERATIONS, "method");
        Member methodName = library.method("io.netty.handler.codec.http.HttpMethod", "name");
        Member uri = library.method(OPERATIONS, "uri");
        Member headers = library.method(OPERATIONS, "requestHeaders");
        Member header = library.method("io.netty.handler.codec.http.HttpHeaders", "get", "java.lang.String");
        // The request's own getters give what a Forwarded header claims.
        Member channel = library.method(OPERATIONS, "channel");
        Member local = library.method("io.netty.channel.Channel", "localAddress");
        Member remote = library.method("io.netty.channel.Channel", "remoteAddress");

        library.hook("reactor.netty.http.server.HttpServer$HttpServerHandle", "onStateChange", "*", "*")
                .with(invocation -> {
                    Object operations = invocation.first();
                    if (operations == null || !Objects.equals(received.get(invocation.self()), invocation.second())) {
                        return null;
                    }
                    NettyExchanges.Exchange exchange = open.get(operations);
                    if (exchange == null) {
                        Object socket = channel.get(operations);
                        exchange = new NettyExchanges.Exchange(calls.begin(
                                Protocol.HTTP,
                                methodName.text(method.get(operations)),
                                withoutOrigin(uri.text(operations)),
                                (String) header.call(headers.get(operations), ClientCalls.TRACEPARENT),
                                Addresses.portOf(local.get(socket)),
                                Addresses.portOf(remote.get(socket))));
                        if (!open.put(operations, exchange)) {
                            tracing.countLoss();
                        }
                    }
                    return tracing.requests().activate(exchange.call);
                });
    }

    private static void declareEnds(
            Declarations library, Requests requests, WeakIdentityMap<NettyExchanges.Exchange> open) {
        Member sent = library.field(OPERATIONS, "statusAndHeadersSent");
        Member status = library.method(OPERATIONS, "status");
        Member code = library.method("io.netty.handler.codec.http.HttpResponseStatus", "code");

        library.hook(OPERATIONS, "onOutboundError", "java.lang.Throwable").with(invocation -> {
            NettyExchanges.Exchange exchange = open.get(invocation.self());
            if (exchange != null) {
                exchange.call.fail((Throwable) invocation.first());
            }
            return null;
        });
        // Another object takes the connection over, so this one is never terminated.
        library.hook(OPERATIONS, "withWebsocketSupport", "..").with(invocation -> {
            if (sent.number(invocation.self()) != NOTHING_SENT) {
                return null;
            }
            return (value, number, thrown) -> {
                NettyExchanges.Exchange exchange = thrown == null ? open.remove(invocation.self()) : null;
                if (exchange != null) {
                    exchange.call.end(SWITCHING_PROTOCOLS, null);
                }
            };
        });
        // Runs once the response has been written, or the connection has closed.
        library.hook(NettyBodies.CHANNEL_OPERATIONS, "terminate").with(invocation -> {
            Object operations = invocation.self();
            NettyExchanges.Exchange exchange = open.remove(operations);
            if (exchange == null) {
                return null;
            }
            long progress = sent.number(operations);
            long answer = progress == NOTHING_SENT ? 0 : code.number(status.get(operations));
            if (progress != BODY_SENT) {
                exchange.call.failAs("connection closed");
            } else if (answer >= FIRST_SERVER_ERROR) {
                exchange.call.failAs(exchange.handledException);
            }
            exchange.call.end(answer, null);
            // What is left of the handler is cancelled in here.
            return progress == BODY_SENT ? null : Activations.switchTo(requests, exchange.call);
        });
    }

    /** A request line may hold a whole URL, with a password in it. */
    private static @Nullable String withoutOrigin(@Nullable String target) {
        if (target == null || target.startsWith("/") || target.equals("*")) {
            return target;
        }
        int scheme = target.indexOf("://");
        for (int i = scheme < 0 ? 0 : scheme + "://".length(); i < target.length(); i++) {
            if ("/?#".indexOf(target.charAt(i)) >= 0) {
                return target.charAt(i) == '/' ? target.substring(i) : "/";
            }
        }
        return "/";
    }
}
