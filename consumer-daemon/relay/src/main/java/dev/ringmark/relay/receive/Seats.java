package dev.ringmark.relay.receive;

import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.Watchdog;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Counts a relay's connections. Strangers have seats of their own, so they cannot keep a known sender out for long. */
final class Seats {
    private record Holder(String host, String spoolId) {}

    private final int limit;
    private final Set<Watchdog> strangers = new LinkedHashSet<>();
    private final Map<Holder, Watchdog> senders = new HashMap<>();

    Seats(int limit) {
        this.limit = limit;
    }

    /** Makes room by closing the stranger that has had the longest to say who it is. */
    synchronized void arrive(Watchdog connection) {
        if (strangers.size() >= Math.max(limit, RelaySettings.DEFAULT_CONNECTIONS)) {
            Watchdog oldest = strangers.iterator().next();
            strangers.remove(oldest);
            oldest.close();
        }
        strangers.add(connection);
    }

    /** A sender that comes back takes its own seat: the relay may not have noticed that the old link is dead. */
    synchronized void admit(Watchdog connection, Hello hello) throws IOException {
        Holder holder = new Holder(hello.host(), hello.spoolId());
        Watchdog earlier = senders.remove(holder);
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
        strangers.remove(connection);
        senders.put(holder, connection);
    }

    synchronized void leave(Watchdog connection) {
        strangers.remove(connection);
        senders.values().remove(connection);
    }

    synchronized void closeAll() {
        strangers.forEach(Watchdog::close);
        senders.values().forEach(Watchdog::close);
    }
}
