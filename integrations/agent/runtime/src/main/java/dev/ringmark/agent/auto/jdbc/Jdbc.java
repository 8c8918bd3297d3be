package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.weaving.JdkClasses;
import dev.ringmark.options.AutoOptions;
import java.util.List;
import java.util.Set;

/** Every driver, pool and proxy that implements the interfaces of JDBC. */
final class Jdbc implements Library {
    private static final String STATEMENT = "java.sql.Statement";
    private static final String CONNECTION = "java.sql.Connection";
    private static final String DATA_SOURCE = "javax.sql.DataSource";
    private static final String STRING = "java.lang.String";

    /** The methods of a connection for which a driver may run a statement, or commit. */
    private static final List<String> IMPLEMENTED_WITH_SQL = List.of(
            "isValid",
            "setAutoCommit",
            "setSavepoint",
            "releaseSavepoint",
            "getSchema",
            "setSchema",
            "getCatalog",
            "setCatalog",
            "getTransactionIsolation",
            "setTransactionIsolation",
            "isReadOnly",
            "setReadOnly",
            "setClientInfo");

    @Override
    public String name() {
        return "JDBC";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        // A runtime that jlink made may lack the module.
        return kinds.contains(AutoOptions.Kind.JDBC) && JdkClasses.contains(STATEMENT);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        OutermostCalls outermost = new OutermostCalls();
        Member poolName =
                library.field("com.zaxxer.hikari.HikariConfig", "poolName").optional();
        ConnectionCalls connections = new ConnectionCalls(tracing, poolName);
        hookStatements(library, outermost, new StatementCalls(tracing, new Drivers(library)));
        hookDataSources(library, outermost.onlyConnecting(connections::connect));
        hookConnections(library, outermost, connections);
        silenceHousekeeping(library, outermost);
    }

    private static void hookStatements(Declarations library, OutermostCalls outermost, StatementCalls calls) {
        for (String method : List.of("prepareStatement", "prepareCall")) {
            library.hook(CONNECTION, method, STRING, "..").inSubtypes().with(calls::prepare);
        }
        hookExecution(library, "execute", outermost.only(calls::execute));
        hookExecution(library, "executeQuery", outermost.only(calls::executeQuery));
        hookExecution(library, "executeUpdate", outermost.only(calls::executeUpdate));
        hookExecution(library, "executeLargeUpdate", outermost.only(calls::executeUpdate));
        hookStatement(library, outermost.only(calls::executeBatch), "executeBatch");
        hookStatement(library, outermost.only(calls::executeBatch), "executeLargeBatch");
        hookStatement(library, outermost.only(calls::addBatch), "addBatch", STRING);
        hookStatement(library, outermost.only(calls::clearBatch), "clearBatch");
        hookStatement(library, calls::close, "close");
    }

    private static void hookExecution(Declarations library, String method, Advice advice) {
        hookStatement(library, advice, method);
        hookStatement(library, advice, method, STRING, "..");
    }

    private static void hookStatement(Declarations library, Advice advice, String method, String... parameters) {
        library.hook(STATEMENT, method, parameters).inSubtypes().with(advice);
        // SQLite's statements inherit their methods from a class that is not a Statement.
        library.hook("org.sqlite.jdbc3.JDBC3Statement", method, parameters)
                .optional()
                .with(advice);
    }

    private static void hookDataSources(Declarations library, Advice connect) {
        // These choose a pool, or put off asking it. The span is that pool's.
        String spring = "org.springframework.jdbc.datasource.";
        Member delegating = library.field(spring + "DelegatingDataSource", "targetDataSource")
                .optional();
        Member routing = library.field(spring + "lookup.AbstractRoutingDataSource", "targetDataSources")
                .optional();
        Advice unlessForwarding = call -> delegating.appliesTo(call.receiver()) || routing.appliesTo(call.receiver())
                ? null
                : connect.enter(call);
        library.hook(DATA_SOURCE, "getConnection").inSubtypes().with(unlessForwarding);
        library.hook(DATA_SOURCE, "getConnection", STRING, STRING).inSubtypes().with(unlessForwarding);
    }

    private static void hookConnections(Declarations library, OutermostCalls outermost, ConnectionCalls calls) {
        Advice rollback = outermost.only(call -> calls.rollback());
        library.hook(CONNECTION, "commit").inSubtypes().with(outermost.only(call -> calls.commit()));
        library.hook(CONNECTION, "rollback").inSubtypes().with(rollback);
        library.hook(CONNECTION, "rollback", "java.sql.Savepoint").inSubtypes().with(rollback);
        // At every level of wrapping, since a proxy may close a connection that it took from a pool by itself.
        Advice silence = outermost.silence();
        library.hook(CONNECTION, "close").inSubtypes().with(call -> {
            Advice.Exit silenced = silence.enter(call);
            return (value, number, thrown) -> {
                if (silenced != null) {
                    silenced.exit(value, number, thrown);
                }
                calls.release(call.receiver());
            };
        });
    }

    /** Drivers and pools run statements of their own in these. */
    private static void silenceHousekeeping(Declarations library, OutermostCalls outermost) {
        Advice silence = outermost.silence();
        library.hook("java.sql.Driver", "connect", STRING, "java.util.Properties")
                .inSubtypes()
                .with(silence);
        for (String method : IMPLEMENTED_WITH_SQL) {
            library.hook(CONNECTION, method, "..").inSubtypes().with(outermost.silenceStatements());
        }
        // HikariCP opens and tests connections on its own threads too.
        for (String method : List.of("newConnection", "isConnectionAlive", "isConnectionDead")) {
            library.hook("com.zaxxer.hikari.pool.PoolBase", method, "..")
                    .optional()
                    .with(silence);
        }
    }
}
