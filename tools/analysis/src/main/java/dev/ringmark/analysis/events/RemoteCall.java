package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One side of an HTTP or gRPC call, as far as its events have been read.
 *
 * @param host the one that the client called; empty for a server
 * @param port the server's
 * @param clientPort the other end of the connection, or 0
 */
public record RemoteCall(
        boolean isServer, String method, String host, String path, long port, long clientPort, boolean wasAnswered) {
    private static final Set<String> SERVERS = Set.of("http:server", "grpc:server");
    private static final Set<String> CLIENTS = Set.of("http:client", "grpc:client");

    public static boolean isServer(String spanName) {
        return SERVERS.contains(spanName);
    }

    public static boolean isEitherSide(String spanName) {
        return SERVERS.contains(spanName) || CLIENTS.contains(spanName);
    }

    /** Adds what the event says to what its beginning did, if any. Null for other spans, and for an end without a beginning. */
    public static @Nullable RemoteCall read(EventCursor event, @Nullable RemoteCall begun) {
        String name = event.definition().name();
        if (event.definition().spanPart() == null || !isEitherSide(name)) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        boolean wasAnswered = fields.number("status", 0) != 0 || !event.spanFailed();
        if (begun != null) {
            return new RemoteCall(
                    begun.isServer,
                    begun.method,
                    begun.host,
                    begun.path,
                    begun.port,
                    fields.number("local_port", begun.clientPort),
                    wasAnswered);
        }
        String path = fields.text("path");
        return path == null
                ? null
                : new RemoteCall(
                        SERVERS.contains(name),
                        Objects.requireNonNullElse(fields.text("method"), ""),
                        Objects.requireNonNullElse(fields.text("host"), ""),
                        path,
                        fields.number("port", 0),
                        fields.number("peer_port", fields.number("local_port", 0)),
                        wasAnswered);
    }
}
