package dev.ringmark.relay.receive;

import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.SocketWatchdog;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Limits a relay's connections. Unauthenticated ones have a separate limit, so they cannot lock out a known sender for
 * long.
 */
final class ConnectionLimits {
    private record Holder(String host, String spoolId) {}

    private final int limit;
    private final Set<SocketWatchdog> unauthenticated = new LinkedHashSet<>();
    private final Map<Holder, SocketWatchdog> senders = new HashMap<>();

    ConnectionLimits(int limit) {
        this.limit = limit;
    }

    /** Adds an unauthenticated connection. At the limit, it closes the oldest of those. */
    synchronized void arrive(SocketWatchdog connection) {
        if (unauthenticated.size() >= Math.max(limit, RelaySettings.DEFAULT_CONNECTIONS)) {
            SocketWatchdog oldest = unauthenticated.iterator().next();
            unauthenticated.remove(oldest);
            oldest.close();
        }
        unauthenticated.add(connection);
    }

    /** A sender that reconnects replaces its old connection, which the relay may not yet know to be dead. */
    synchronized void admit(SocketWatchdog connection, Hello hello) throws IOException {
        Holder holder = new Holder(hello.host(), hello.spoolId());
        SocketWatchdog earlier = senders.remove(holder);
        long ofHost = senders.keySet().stream()
                .filter(other -> other.host().equals(hello.host()))
                .count();
        if (earlier != null) {
            earlier.close();
        } else if (senders.size() >= limit) {
            throw new IOException("all " + limit + " of --max-connections are in use");
        } else if (ofHost >= (limit + 1) / 2) {
            throw new IOException(hello.host() + " has half of the " + limit + " of --max-connections");
        }
        unauthenticated.remove(connection);
        senders.put(holder, connection);
    }

    synchronized void leave(SocketWatchdog connection) {
        unauthenticated.remove(connection);
        senders.values().remove(connection);
    }

    synchronized void closeAll() {
        unauthenticated.forEach(SocketWatchdog::close);
        senders.values().forEach(SocketWatchdog::close);
    }
}
