package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the common drivers: the dialect, and the fields in which a statement keeps what JDBC cannot be asked
 * for. Other drivers, and versions without those fields, are probed all the same.
 */
final class Drivers {
    private static final int MAX_WRAPPERS = 8;

    private final Wrappers wrappers = new Wrappers();

    /** The last matches every class. */
    private final List<Driver> drivers;

    /** Holds only the JDK's types, so that no class of the service keeps the agent's loader. */
    private final ClassValue<Integer> indexes = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> statement) {
            int index = 0;
            while (!statement.getName().startsWith(drivers.get(index).packagePrefix())) {
                index++;
            }
            return index;
        }
    };

    /** A path is followed from the statement. A field that the object at hand lacks is skipped. */
    private record Driver(String packagePrefix, SqlDialect dialect, List<Member> sqlPath, List<Member> rowsPath) {}

    Drivers(Declarations library) {
        drivers = List.of(
                new Driver(
                        "org.postgresql.",
                        SqlDialect.POSTGRESQL,
                        path(
                                library,
                                "org.postgresql.jdbc.PgPreparedStatement.preparedQuery",
                                "org.postgresql.core.CachedQuery.key",
                                "org.postgresql.core.BaseQueryKey.sql"),
                        path(
                                library,
                                "org.postgresql.jdbc.PgStatement.result",
                                "org.postgresql.jdbc.ResultWrapper.updateCount")),
                new Driver(
                        "org.h2.",
                        SqlDialect.H2,
                        path(
                                library,
                                "org.h2.jdbc.JdbcPreparedStatement.command",
                                "org.h2.command.Command.sql",
                                "org.h2.command.CommandRemote.sql"),
                        path(library, "org.h2.jdbc.JdbcStatement.updateCount")),
                new Driver(
                        "com.mysql.",
                        SqlDialect.MYSQL,
                        path(
                                library,
                                "com.mysql.cj.jdbc.StatementImpl.query",
                                "com.mysql.cj.ClientPreparedQuery.originalSql"),
                        List.of()),
                new Driver(
                        "org.mariadb.",
                        SqlDialect.MYSQL,
                        path(library, "org.mariadb.jdbc.BasePreparedStatement.sql"),
                        List.of()),
                new Driver("com.microsoft.sqlserver.", SqlDialect.SQL_SERVER, List.of(), List.of()),
                new Driver("oracle.jdbc.", SqlDialect.ORACLE, List.of(), List.of()),
                new Driver("", SqlDialect.UNKNOWN, List.of(), List.of()));
    }

    /** The driver's own statement, or the wrapper nearest to it that can be found. */
    Object innermost(Object statement) throws IllegalAccessException {
        Object inner = statement;
        for (int depth = 0; depth < MAX_WRAPPERS && dialectOf(inner) == SqlDialect.UNKNOWN; depth++) {
            Object delegate = wrappers.delegateOf(inner);
            if (delegate == null) {
                break;
            }
            inner = delegate;
        }
        return inner;
    }

    SqlDialect dialectOf(Object innermost) {
        return driverOf(innermost).dialect();
    }

    /** What it was prepared with. Its {@code toString} would give the bound parameters too. */
    @Nullable
    String sqlOf(Object innermost) throws Throwable {
        return follow(driverOf(innermost).sqlPath(), innermost) instanceof String sql ? sql : null;
    }

    /** After {@code execute}, or -1. JDBC allows only one call of {@code getUpdateCount}, which is the service's. */
    long rowsOf(Object innermost) throws Throwable {
        return follow(driverOf(innermost).rowsPath(), innermost) instanceof Number rows ? rows.longValue() : -1;
    }

    private Driver driverOf(Object statement) {
        return drivers.get(indexes.get(statement.getClass()));
    }

    private static @Nullable Object follow(List<Member> path, Object statement) throws Throwable {
        Object value = statement;
        for (Member field : path) {
            value = field.appliesTo(value) ? field.get(value) : value;
        }
        return value;
    }

    private static List<Member> path(Declarations library, String... fields) {
        return Stream.of(fields)
                .map(field -> {
                    int dot = field.lastIndexOf('.');
                    return library.field(field.substring(0, dot), field.substring(dot + 1))
                            .optional();
                })
                .toList();
    }
}
