package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.options.AutoOptions;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives the requests of {@link ReactorNettyServer} the routes and exceptions of Spring WebFlux. */
final class WebFlux implements Library {
    private static final String EXCHANGE = "org.springframework.web.server.ServerWebExchange";
    private static final String PATTERN_ATTRIBUTE =
            "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern";

    private final String dispatchMethod;

    private record Exchanges(WeakIdentityMap<NettyExchanges.Exchange> open, Member request, Member nativeRequest) {
        NettyExchanges.@Nullable Exchange of(@Nullable Object webExchange) throws Throwable {
            try {
                return open.get(nativeRequest.call(webExchange, request.get(webExchange)));
            } catch (IllegalArgumentException ownRequestClass) {
                return null;
            }
        }
    }

    /** Takes the method of {@code DispatcherHandler} that is given the chosen handler, which Spring 6 renamed. */
    WebFlux(String dispatchMethod) {
        this.dispatchMethod = dispatchMethod;
    }

    @Override
    public String name() {
        return "Spring WebFlux";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        Exchanges exchanges = new Exchanges(
                tracing.shared(NettyExchanges.class, NettyExchanges::new).open,
                library.method(EXCHANGE, "getRequest"),
                library.method(
                        "org.springframework.http.server.reactive.ServerHttpRequestDecorator",
                        "getNativeRequest",
                        "*"));
        Member attributes = library.method(EXCHANGE, "getAttributes");
        Member template = library.method("org.springframework.web.util.pattern.PathPattern", "getPatternString");

        library.hook("org.springframework.web.reactive.DispatcherHandler", dispatchMethod, EXCHANGE, "*")
                .with(invocation -> {
                    NettyExchanges.Exchange exchange = exchanges.of(invocation.first());
                    if (exchange == null) {
                        return null;
                    }
                    Object pattern = attributes.get(invocation.first()) instanceof Map<?, ?> all
                            ? all.get(PATTERN_ATTRIBUTE)
                            : null;
                    exchange.call.route(template.appliesTo(pattern) ? template.text(pattern) : null);
                    return Activations.switchTo(tracing.requests(), exchange.call);
                });
        // Calls a controller once its arguments are ready, which may be in the callback of any library.
        library.hook(
                        "org.springframework.web.reactive.result.method.InvocableHandlerMethod",
                        "lambda$invoke$0",
                        EXCHANGE,
                        "..")
                .optional()
                .with(invocation -> {
                    NettyExchanges.Exchange exchange = exchanges.of(invocation.first());
                    return exchange == null ? null : Activations.switchTo(tracing.requests(), exchange.call);
                });
        // Spring puts this one before all other exception handlers.
        library.hook(
                        "org.springframework.web.server.handler.ExceptionHandlingWebHandler$CheckpointInsertingHandler",
                        "handle",
                        EXCHANGE,
                        "java.lang.Throwable")
                .with(invocation -> {
                    NettyExchanges.Exchange exchange = exchanges.of(invocation.first());
                    if (exchange != null && invocation.second() instanceof Throwable thrown) {
                        exchange.handledException = thrown.getClass().getName();
                    }
                    return null;
                });
    }
}
