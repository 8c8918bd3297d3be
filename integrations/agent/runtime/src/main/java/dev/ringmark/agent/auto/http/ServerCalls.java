package dev.ringmark.agent.auto.http;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.Tracing;
import java.net.HttpURLConnection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records the requests that a service answers. Get it from {@link Tracing#shared}. */
public final class ServerCalls {
    private static final int FIRST_SERVER_ERROR = 500;
    private static final int GRPC_UNIMPLEMENTED = 12;
    private static final Set<String> METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT");

    private final Map<Protocol, Marker> markers = new EnumMap<>(Protocol.class);
    private final Routes routes = new Routes();

    /** Counted apart, so that odd paths cannot use up the room of a framework's routes. */
    private final Routes templates = new Routes();

    private final Requests requests;

    /** One request that is being answered. Any thread may route or end it. */
    public final class Call extends Request {
        private final Protocol protocol;
        private final String path;
        private final Span span;
        private volatile @Nullable String route;
        private volatile boolean hasEnded;

        private Call(TraceId id, Protocol protocol, String path, Span span) {
            super(id);
            this.protocol = protocol;
            this.path = path;
            this.span = span;
        }

        /** Takes a framework's template, such as {@code /orders/{id}}. The first counts, since an error page may follow. */
        public void route(@Nullable String template) {
            if (route == null && template != null && !template.isEmpty()) {
                route = templates.bounded(template);
            }
        }

        /** Notes an exception that the container will turn into a status. */
        public void fail(@Nullable Throwable thrown) {
            span.fail(Failures.describe(thrown));
        }

        /** For a failure that is no exception, or whose exception may not be kept. */
        public void failAs(@Nullable String reason) {
            span.fail(reason);
        }

        public boolean hasEnded() {
            return hasEnded;
        }

        /** Takes 0 if no response was sent. Only the first end counts. */
        public void end(long status, @Nullable Throwable thrown) {
            hasEnded = true;
            fail(thrown);
            if (protocol == Protocol.GRPC ? status != 0 : status >= FIRST_SERVER_ERROR) {
                span.fail("status " + status);
            }
            String template = route;
            // Paths that nobody serves are chosen by whoever scans the service.
            int notFound = protocol == Protocol.GRPC ? GRPC_UNIMPLEMENTED : HttpURLConnection.HTTP_NOT_FOUND;
            span.end(template != null ? template : status == notFound ? "(not found)" : routes.of(path), status);
        }
    }

    public ServerCalls(Tracing tracing) {
        requests = tracing.requests();
        for (Protocol protocol : Protocol.values()) {
            markers.put(
                    protocol,
                    tracing.define(() -> Marker.define(
                            protocol.spanName("server"),
                            "method %s path %s port %d peer_port %d",
                            Attribute.description("A request that the service answered"),
                            Attribute.result("route %s status %d"),
                            Attribute.operation("method", "route"))));
        }
    }

    /** The request that the current thread answers, or null. */
    public @Nullable Call current() {
        return requests.current() instanceof Call call ? call : null;
    }

    /**
     * Begins the span, without making the request current.
     *
     * @param target may have a query, which is left out
     * @param port its own; like the peer's, 0 if it is not known
     */
    public Call begin(
            Protocol protocol,
            @Nullable String method,
            @Nullable String target,
            @Nullable String traceparent,
            long port,
            long peerPort)
            throws Exception {
        TraceId id = requests.idFor(traceparent);
        String path = Routes.pathOf(target);
        RequestContext.Scope scope = RequestContext.open(id);
        try (scope) {
            Marker marker = Objects.requireNonNull(markers.get(protocol));
            return new Call(
                    id,
                    protocol,
                    path,
                    marker.span(method != null && METHODS.contains(method) ? method : "(other)", path, port, peerPort));
        }
    }
}
