package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/** Records statements and batches. */
final class StatementCalls {
    /** For one that was prepared before the recording, by a driver that {@link Drivers} cannot read. */
    private static final String UNKNOWN = "(unknown)";

    private static final String AND_OTHERS = "; …";
    private static final int MAX_STATEMENTS = 1 << 16;

    private final Marker query;
    private final Marker batch;
    private final Drivers drivers;
    private final MaskedStatements masked = new MaskedStatements();

    /** The SQL of the prepared statements that {@link Drivers} cannot read, by the innermost statement. */
    private final WeakIdentityMap<String> prepared;

    /** The operation of each plain statement's next batch, by the innermost statement. */
    private final WeakIdentityMap<String> batches;

    /** Saves a lookup for each statement that is closed, which would have to give it an identity hash. */
    private volatile boolean hasPrepared;

    StatementCalls(Tracing tracing, Drivers drivers) {
        this.drivers = drivers;
        query = define(tracing, "jdbc:query", "One SQL statement");
        batch = define(tracing, "jdbc:batch", "A batch of SQL statements");
        prepared = tracing.newMap(MAX_STATEMENTS);
        batches = tracing.newMap(MAX_STATEMENTS);
    }

    private static Marker define(Tracing tracing, String name, String description) {
        return tracing.define(() -> Marker.define(
                name,
                "statement %s",
                Attribute.description(description),
                Attribute.result("rows %d"),
                Attribute.operation("statement")));
    }

    /** At every level of wrapping, since any of them may answer from a cache. */
    Advice.Exit prepare(Advice.Invocation call) {
        return (statement, number, thrown) -> {
            if (statement != null && call.first() instanceof String sql) {
                Object inner = drivers.innermost(statement);
                if (drivers.sqlOf(inner) == null && !sql.equals(prepared.get(inner))) {
                    if (!hasPrepared) {
                        hasPrepared = true;
                    }
                    prepared.put(inner, sql);
                }
            }
        };
    }

    /** Does not look inside a wrapper, which may keep the driver's statement open in its cache. */
    Advice.@Nullable Exit close(Advice.Invocation call) {
        if (hasPrepared) {
            prepared.remove(call.receiver());
        }
        return null;
    }

    Advice.Exit executeQuery(Advice.Invocation call) throws Throwable {
        Span span = begin(call, drivers.innermost(call.self()));
        return (value, number, thrown) -> end(span, -1, thrown);
    }

    Advice.Exit executeUpdate(Advice.Invocation call) throws Throwable {
        Span span = begin(call, drivers.innermost(call.self()));
        return (value, rows, thrown) -> end(span, rows, thrown);
    }

    Advice.Exit execute(Advice.Invocation call) throws Throwable {
        Object inner = drivers.innermost(call.self());
        Span span = begin(call, inner);
        return (value, hasResultSet, thrown) -> end(span, hasResultSet == 0 ? drivers.rowsOf(inner) : -1, thrown);
    }

    /** A batch is named after its first statement, since the combinations of several are countless. */
    Advice.Exit addBatch(Advice.Invocation call) {
        return (value, number, thrown) -> {
            if (thrown == null && call.first() instanceof String sql) {
                Object inner = drivers.innermost(call.self());
                String added = masked.of(sql, drivers.dialectOf(inner));
                String earlier = batches.get(inner);
                if (earlier == null) {
                    batches.put(inner, added);
                } else if (!earlier.equals(added) && !earlier.endsWith(AND_OTHERS)) {
                    batches.put(inner, masked.operation(SqlMasker.shortened(earlier + AND_OTHERS)));
                }
            }
        };
    }

    Advice.@Nullable Exit clearBatch(Advice.Invocation call) throws Throwable {
        batches.remove(drivers.innermost(call.self()));
        return null;
    }

    Advice.Exit executeBatch(Advice.Invocation call) throws Throwable {
        Object inner = drivers.innermost(call.self());
        String added = batches.remove(inner);
        Span span = batch.span(added != null ? added : operationOfPrepared(inner));
        return (counts, number, thrown) -> end(span, total(counts), thrown);
    }

    private Span begin(Advice.Invocation call, Object inner) throws Throwable {
        return query.span(
                call.first() instanceof String sql
                        ? masked.of(sql, drivers.dialectOf(inner))
                        : operationOfPrepared(inner));
    }

    private String operationOfPrepared(Object inner) throws Throwable {
        String sql = drivers.sqlOf(inner);
        sql = sql != null ? sql : prepared.get(inner);
        return sql == null ? UNKNOWN : masked.of(sql, drivers.dialectOf(inner));
    }

    /** Negative rows are unknown. */
    private static void end(Span span, long rows, @Nullable Throwable thrown) {
        try (span) {
            if (thrown != null) {
                span.fail(SqlFailures.describe(thrown));
            } else if (rows >= 0) {
                span.end(rows);
            }
        }
    }

    /** -1 unless the driver has counted the rows of each statement. */
    private static long total(@Nullable Object counts) {
        long total = 0;
        if (counts instanceof int[] small) {
            for (int count : small) {
                total = count < 0 || total < 0 ? -1 : total + count;
            }
        } else if (counts instanceof long[] large) {
            for (long count : large) {
                total = count < 0 || total < 0 ? -1 : total + count;
            }
        }
        return counts == null ? -1 : total;
    }
}
