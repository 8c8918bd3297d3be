package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/** Records the wait for a connection, its transactions' ends, and who held it for how long. */
final class ConnectionCalls {
    private static final int MAX_CONNECTIONS = 1 << 16;

    private final Tracing tracing;
    private final Member poolName;
    private final Marker connect;
    private final Marker release;
    private final Marker commit;
    private final Marker rollback;
    private final PoolNames names;
    private final WeakIdentityMap<Holder> holders;

    private record Holder(String pool, TraceId request, long sinceNs) {}

    /** @param poolName gives the name of the pools that have one */
    ConnectionCalls(Tracing tracing, Member poolName) {
        this.tracing = tracing;
        this.poolName = poolName;
        connect = tracing.define(() -> Marker.define(
                "jdbc:connect",
                "pool %s",
                Attribute.description("The wait for a database connection"),
                Attribute.operation("pool")));
        release = tracing.define(() -> Marker.define(
                "jdbc:release",
                "pool %s held_ns %d",
                Attribute.description("A connection was given back, by the request that had it"),
                Attribute.unit("held_ns", "ns")));
        commit = tracing.define(() -> Marker.define("jdbc:commit", "", Attribute.description("A commit")));
        rollback = tracing.define(() -> Marker.define("jdbc:rollback", "", Attribute.description("A rollback")));
        names = new PoolNames(tracing.newMap(2 * PoolNames.MAX_NAMES));
        holders = tracing.newMap(MAX_CONNECTIONS);
    }

    Advice.Exit connect(Advice.Invocation call) throws Throwable {
        Object dataSource = call.self();
        String name = nameOf(dataSource);
        Span span = connect.span(name != null ? name : PoolNames.nameOfClass(dataSource));
        return (connection, number, thrown) -> {
            end(span, thrown);
            if (connection != null) {
                String pool = name != null ? name : names.of(dataSource, poolName.text(dataSource));
                if (!holders.put(connection, new Holder(pool, RequestContext.current(), System.nanoTime()))) {
                    tracing.countLoss();
                }
            }
        };
    }

    /** Any thread may close a connection, and more than once. */
    void release(@Nullable Object connection) {
        Holder holder = holders.remove(connection);
        if (holder != null) {
            RequestContext.Scope scope = RequestContext.open(holder.request());
            try (scope) {
                release.mark(holder.pool(), System.nanoTime() - holder.sinceNs());
            }
        }
    }

    Advice.Exit commit() {
        return around(commit.span());
    }

    Advice.Exit rollback() {
        return around(rollback.span());
    }

    /** Null for a pool that makes up its name when it starts, in its first call. */
    private @Nullable String nameOf(Object dataSource) throws Throwable {
        if (!poolName.appliesTo(dataSource)) {
            return names.of(dataSource, null);
        }
        String given = poolName.text(dataSource);
        return given == null ? null : names.of(dataSource, given);
    }

    private static Advice.Exit around(Span span) {
        return (value, number, thrown) -> end(span, thrown);
    }

    private static void end(Span span, @Nullable Throwable thrown) {
        try (span) {
            span.fail(SqlFailures.describe(thrown));
        }
    }
}
