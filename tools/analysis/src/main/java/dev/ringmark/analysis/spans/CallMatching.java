package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.decoder.EventCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the request that answered a client's call: one with its path that began during it, and has its request id or
 * came over its connection. Failing those, it is the only one with its port and method on the client's own host.
 *
 * @param <T> what the caller keeps of a span
 */
public final class CallMatching<T> {
    /** A relay puts the clocks of different hosts within about this of each other. */
    private static final long CLOCK_SLACK_NS = 5_000_000;

    /** Among more requests with one path during one call, none is searched for. */
    private static final int MAX_CANDIDATES = 10_000;

    /** A call or a request, with the host on which its process runs. */
    public record Side<T>(
            T span, RemoteCall call, String host, @Nullable RequestId request, long startNs, long endNs) {
        public static <T> Side<T> endedAt(EventCursor end, T span, RemoteCall call) {
            return new Side<>(span, call, end.process().host(), RequestId.of(end), SpanNode.startOf(end), end.timeNs());
        }
    }

    private final Map<String, TreeMap<Long, List<Side<T>>>> serversByPath = new HashMap<>();
    private long lastForgottenStartNs = Long.MIN_VALUE;

    public void addServer(Side<T> server) {
        serversByPath
                .computeIfAbsent(server.call().path(), first -> new TreeMap<>())
                .computeIfAbsent(server.startNs(), first -> new ArrayList<>(1))
                .add(server);
    }

    /** It must have been added. */
    void forgetServer(Side<T> server) {
        TreeMap<Long, List<Side<T>>> byStart =
                Objects.requireNonNull(serversByPath.get(server.call().path()));
        List<Side<T>> simultaneous = Objects.requireNonNull(byStart.get(server.startNs()));
        simultaneous.remove(server);
        if (simultaneous.isEmpty()) {
            byStart.remove(server.startNs());
        }
        if (byStart.isEmpty()) {
            serversByPath.remove(server.call().path());
        }
        lastForgottenStartNs = Math.max(lastForgottenStartNs, server.startNs());
    }

    /** Whether a request that begins then could be the answer. */
    public static boolean isDuring(Side<?> client, long startNs) {
        return startNs >= client.startNs() - CLOCK_SLACK_NS && startNs <= client.endNs();
    }

    /** Null if there is none, or any doubt. */
    public @Nullable T serverOf(Side<?> client) {
        TreeMap<Long, List<Side<T>>> servers = serversByPath.get(client.call().path());
        long fromNs = client.startNs() - CLOCK_SLACK_NS;
        if (servers == null || fromNs > client.endNs()) {
            return null;
        }
        List<Side<T>> candidates = servers.subMap(fromNs, true, client.endNs(), true).values().stream()
                .limit(MAX_CANDIDATES + 1)
                .flatMap(List::stream)
                .toList();
        if (candidates.size() > MAX_CANDIDATES) {
            return null;
        }
        List<Side<T>> possible =
                candidates.stream().filter(server -> isPossible(client, server)).toList();
        List<Side<T>> certain = possible.stream()
                .filter(server -> isOfRequest(client, server) || isOnConnection(client, server))
                .toList();
        if (certain.isEmpty() && client.call().wasAnswered() && client.startNs() > lastForgottenStartNs) {
            certain =
                    possible.stream().filter(server -> isLocal(client, server)).toList();
        }
        return certain.size() == 1 ? certain.get(0).span() : null;
    }

    private static boolean isPossible(Side<?> client, Side<?> server) {
        if (!client.host().equals(server.host())) {
            return true;
        }
        // With one request id a proxy may lie between, so the ports prove nothing.
        boolean hasOtherPort = client.call().clientPort() != 0
                && server.call().clientPort() != 0
                && client.call().clientPort() != server.call().clientPort();
        return server.startNs() >= client.startNs() && (!hasOtherPort || isOfRequest(client, server));
    }

    private static boolean isOfRequest(Side<?> client, Side<?> server) {
        return client.request() != null && client.request().equals(server.request());
    }

    private static boolean isOnConnection(Side<?> client, Side<?> server) {
        return isOnPort(client, server)
                && client.call().clientPort() != 0
                && client.call().clientPort() == server.call().clientPort();
    }

    private static boolean isLocal(Side<?> client, Side<?> server) {
        String called = client.call().host();
        return isOnPort(client, server)
                && client.call().method().equals(server.call().method())
                && (called.equalsIgnoreCase(server.host()) || called.matches("(?i)localhost|127\\.[\\d.]+|\\[?::1]?"));
    }

    private static boolean isOnPort(Side<?> client, Side<?> server) {
        return client.host().equals(server.host())
                && client.call().port() == server.call().port();
    }
}
