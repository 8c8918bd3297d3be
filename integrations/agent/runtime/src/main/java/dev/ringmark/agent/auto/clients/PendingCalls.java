package dev.ringmark.agent.auto.clients;

import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.agent.auto.http.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * One library's calls that are under way, each under an object that stands for it in all of the library's hooks. That
 * key may be a thread, whose calls nest.
 */
final class PendingCalls {
    static final int MAX_CALLS = 65_536;

    private static final int HTTP_PORT = 80;
    private static final int HTTPS_PORT = 443;

    private final Tracing tracing;
    private final ClientCalls calls;
    private final WeakIdentityMap<Pending> byKey;

    /** What a call goes to. A negative port is the scheme's own. */
    record Target(
            @Nullable String scheme,
            @Nullable String host,
            long port,
            @Nullable String path) {
        long actualPort() {
            return port >= 0 ? port : "https".equalsIgnoreCase(scheme) ? HTTPS_PORT : HTTP_PORT;
        }
    }

    /** It holds what only the caller's thread knew, since a library may send and receive on others. */
    static final class Pending {
        final @Nullable Request request;
        /** Null if no header is to be added. */
        final @Nullable String traceparent;
        /** That of the last response, after redirects and retries; 0 until it has come. */
        volatile long status;

        private final @Nullable Pending outer;
        private volatile ClientCalls.@Nullable Call span;

        private Pending(@Nullable Request request, @Nullable String traceparent, @Nullable Pending outer) {
            this.request = request;
            this.traceparent = traceparent;
            this.outer = outer;
        }

        /** The last connection counts. A socket that is not bound gives 0 or less, which is ignored. */
        void connectedFrom(long port) {
            ClientCalls.Call begun = span;
            if (begun != null && port > 0) {
                begun.connectedFrom(port);
            }
        }
    }

    PendingCalls(Tracing tracing) {
        this.tracing = tracing;
        calls = tracing.shared(ClientCalls.class, ClientCalls::new);
        byKey = tracing.newMap(MAX_CALLS);
    }

    /** Begins a span in the current request. With too many under way, it counts a loss and returns false. */
    boolean begin(Object key, @Nullable String method, Target target) {
        Pending pending = new Pending(tracing.requests().current(), calls.traceparent(), byKey.get(key));
        // Stored first, so that no span begins that could not be ended.
        if (!byKey.put(key, pending)) {
            tracing.countLoss();
            return false;
        }
        pending.span = calls.begin(Protocol.HTTP, method, target.host(), target.actualPort(), target.path());
        return true;
    }

    /** Null for a call that has ended, or that began before the recording. */
    @Nullable
    Pending get(@Nullable Object key) {
        return byKey.get(key);
    }

    /** Ends the span with the status that was noted. */
    void end(@Nullable Object key, @Nullable Throwable thrown) {
        Pending pending = byKey.remove(key);
        if (key == null || pending == null) {
            return;
        }
        if (pending.outer != null) {
            byKey.put(key, pending.outer);
        }
        ClientCalls.Call span = pending.span;
        if (span != null) {
            span.end(pending.status, thrown);
        }
    }

    void end(@Nullable Object key, long status, @Nullable Throwable thrown) {
        Pending pending = byKey.get(key);
        if (pending != null) {
            pending.status = status;
            end(key, thrown);
        }
    }
}
