package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.Protocol;
import dev.ringmark.agent.auto.http.ServerCalls;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * The requests that servlet containers have not yet completed, each under the container's own object for it. Get it from
 * {@link Tracing#shared}.
 */
final class OpenCalls {
    static final int MAX_CALLS = 1 << 17;
    private static final int MAX_WRAPPERS = 8;

    private final Tracing tracing;
    private final ServerCalls calls;
    private final WeakIdentityMap<ServerCalls.Call> open;

    OpenCalls(Tracing tracing) {
        this.tracing = tracing;
        calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        open = tracing.newMap(MAX_CALLS);
    }

    /** Begins the span, and makes the request current until the hooked method ends. */
    Advice.Exit begin(
            Object key,
            @Nullable String method,
            @Nullable String target,
            @Nullable Object traceparent,
            long port,
            long peerPort)
            throws Exception {
        ServerCalls.Call call = calls.begin(
                Protocol.HTTP, method, target, (String) traceparent, Math.max(0, port), Math.max(0, peerPort));
        if (!open.put(key, call)) {
            tracing.countLoss();
        }
        return tracing.requests().activate(call);
    }

    /** Null for a request that has ended, or that began before the recording. */
    ServerCalls.@Nullable Call get(@Nullable Object key) {
        return open.get(key);
    }

    /** Makes the request current until the hooked method ends, if it is open. */
    Advice.@Nullable Exit resume(@Nullable Object key) {
        return activate(open.get(key));
    }

    @SuppressWarnings("ReferenceEquality")
    Advice.@Nullable Exit activate(ServerCalls.@Nullable Call call) {
        return call == null || call == calls.current()
                ? null
                : tracing.requests().activate(call);
    }

    /** Notes what the application threw in the current request, without the wrappers of containers and frameworks. */
    void failCurrent(@Nullable Object thrown) {
        ServerCalls.Call call = calls.current();
        if (call != null && thrown instanceof Throwable failure) {
            call.fail(unwrapped(failure));
        }
    }

    private static Throwable unwrapped(Throwable thrown) {
        Throwable failure = thrown;
        for (int depth = 0; depth < MAX_WRAPPERS; depth++) {
            String type = failure.getClass().getName();
            boolean isWrapper = type.equals("java.lang.RuntimeException")
                    || type.endsWith("ServletException")
                    || type.equals("org.jboss.resteasy.spi.UnhandledException");
            Throwable cause = isWrapper ? failure.getCause() : null;
            if (cause == null) {
                break;
            }
            failure = cause;
        }
        return failure;
    }

    void end(@Nullable Object key, long status, @Nullable Object thrown) {
        ServerCalls.Call call = open.remove(key);
        if (call != null) {
            call.end(status, (Throwable) thrown);
        }
    }

    static int portOf(@Nullable Object address) {
        return address instanceof InetSocketAddress socket ? socket.getPort() : 0;
    }
}
