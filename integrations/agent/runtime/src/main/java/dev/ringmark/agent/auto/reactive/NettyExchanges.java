package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.ServerCalls;
import org.jspecify.annotations.Nullable;

/** The requests that Reactor Netty is answering, by their {@code HttpServerOperations}. */
final class NettyExchanges {
    private static final int MAX_OPEN = 1 << 17;

    final WeakIdentityMap<Exchange> open;

    static final class Exchange {
        final ServerCalls.Call call;

        /** The class of an exception that the framework turns into a status. Only that tells whether it is a failure. */
        volatile @Nullable String handledException;

        Exchange(ServerCalls.Call call) {
            this.call = call;
        }
    }

    NettyExchanges(Tracing tracing) {
        open = tracing.newMap(MAX_OPEN);
    }
}
