package dev.ringmark.relay.receive;

import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.SocketWatchdog;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Counts a relay's connections. Strangers have seats of their own, so they cannot keep a known sender out for long. */
final class ConnectionLimits {
    private record Holder(String host, String spoolId) {}

    private final int limit;
    private final Set<SocketWatchdog> unauthenticated = new LinkedHashSet<>();
    private final Map<Holder, SocketWatchdog> senders = new HashMap<>();

    ConnectionLimits(int limit) {
        this.limit = limit;
    }

    /** Makes room by closing the stranger that has had the longest to say who it is. */
    synchronized void arrive(SocketWatchdog connection) {
        if (unauthenticated.size() >= Math.max(limit, RelaySettings.DEFAULT_CONNECTIONS)) {
            SocketWatchdog oldest = unauthenticated.iterator().next();
            unauthenticated.remove(oldest);
            oldest.close();
        }
        unauthenticated.add(connection);
    }

    /** A sender that comes back takes its own seat: the relay may not have noticed that the old link is dead. */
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
