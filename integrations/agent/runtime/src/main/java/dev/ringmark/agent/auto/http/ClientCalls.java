package dev.ringmark.agent.auto.http;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Records the calls that a service makes. Get it from {@link Tracing#shared}. */
public final class ClientCalls {
    public static final String TRACEPARENT = "traceparent";

    private static final int FIRST_SERVER_ERROR = 500;

    private final Map<Protocol, Marker> markers = new EnumMap<>(Protocol.class);
    private final Routes routes = new Routes();
    private final Requests requests;
    private final boolean propagates;

    /** One call that is under way. Any thread may end it. */
    public final class Call {
        private final Protocol protocol;
        private final String path;
        private final Span span;
        private volatile long localPort;

        private Call(Protocol protocol, String path, Span span) {
            this.protocol = protocol;
            this.path = path;
            this.span = span;
        }

        /** With this, a reader can tell which request of another service on the host answered it. */
        public void connectedFrom(long port) {
            localPort = port;
        }

        /** Takes 0 if no response came. Only the first end counts. */
        public void end(long status, @Nullable Throwable thrown) {
            span.fail(Failures.describe(thrown));
            if (protocol == Protocol.GRPC ? status != 0 : status >= FIRST_SERVER_ERROR) {
                span.fail("status " + status);
            }
            span.end(protocol == Protocol.GRPC ? path : routes.of(path), status, localPort);
        }
    }

    public ClientCalls(Tracing tracing) {
        requests = tracing.requests();
        propagates = tracing.options().propagates();
        for (Protocol protocol : Protocol.values()) {
            markers.put(
                    protocol,
                    tracing.define(() -> Marker.define(
                            protocol.spanName("client"),
                            "method %s host %s port %d path %s",
                            Attribute.description("A call to another service"),
                            Attribute.result("route %s status %d local_port %d"),
                            Attribute.operation("method", "host", "route"))));
        }
    }

    /**
     * Begins the span in the current request.
     *
     * @param host without a user or a password
     * @param target may have a query, which is left out
     */
    public Call begin(
            Protocol protocol, @Nullable String method, @Nullable String host, long port, @Nullable String target) {
        String path = Routes.pathOf(target);
        path = path.isEmpty() ? "/" : path;
        return new Call(
                protocol, path, Objects.requireNonNull(markers.get(protocol)).span(method, host, port, path));
    }

    /** The header for a call that has none. Null unless the recording asks for it, and outside a request. */
    public @Nullable String traceparent() {
        Request request = propagates ? requests.current() : null;
        // Marked as sampled, since a tracer downstream would otherwise drop the request.
        return request == null
                ? null
                : "00-" + request.id() + "-"
                        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE)) + "-01";
    }
}
