import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Runs every kind of statement on the database at a URL, through HikariCP. */
final class JdbcStatements {
    private final List<Object> answers = new ArrayList<>();
    private final Connection connection;
    private final PreparedStatement early;
    private final PreparedStatement earlyInProxy;
    private final PreparedStatement earlyOfOtherDriver;

    /** A proxy as pools and loggers make them. */
    private record Forwarding(Object target) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            try {
                return method.invoke(target, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    JdbcStatements(String url) throws SQLException {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(1);
        connection = pool.getConnection();
        connection.createStatement().execute("create table item(id int primary key, name varchar(40))");
        early = connection.prepareStatement("select name from item where id = ? and name <> 'secret'");
        earlyInProxy = proxy(
                PreparedStatement.class,
                new Forwarding(connection.prepareStatement("select max(id) from item", Statement.NO_GENERATED_KEYS)));
        earlyOfOtherDriver = otherDriver(connection).prepareStatement("select min(id) from item");
    }

    /** Returns the answers. */
    List<Object> run() throws SQLException {
        answers.clear();
        plain();
        prepared();
        batches();
        transactions();
        failures();
        ofOtherDriver();
        return List.copyOf(answers);
    }

    private void plain() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            answers.add(statement.executeUpdate("insert into item values (1, 'secret'), (2, 'it''s secret')"));
            answers.add(statement.execute("update item /* secret */\n set name = $$secret$$"));
            answers.add(statement.getUpdateCount());
            answers.add(statement.executeLargeUpdate("delete from item where id in (77, 78, 79)"));
            read(statement.executeQuery("select count(*) as \"Total\" from item where name like 'secret' escape '\\'"));
        }
    }

    private void prepared() throws SQLException {
        early.setInt(1, 1);
        read(early.executeQuery());
        answers.add(earlyInProxy.execute());
        read(earlyInProxy.getResultSet());
        // The second comes from the driver's cache.
        for (int id = 3; id <= 4; id++) {
            try (PreparedStatement insert =
                    connection.prepareStatement("insert into item values (?, ?)", Statement.RETURN_GENERATED_KEYS)) {
                insert.setInt(1, id);
                insert.setString(2, "secret");
                answers.add(insert.executeUpdate());
            }
        }
        try (CallableStatement call = connection.prepareCall("{? = call upper('secret')}")) {
            call.registerOutParameter(1, Types.VARCHAR);
            call.execute();
            answers.add(call.getString(1));
        }
    }

    private void batches() throws SQLException {
        try (PreparedStatement update = connection.prepareStatement("update item set name = ? where id <= ?")) {
            for (int id = 1; id <= 2; id++) {
                update.setString(1, "secret");
                update.setInt(2, id);
                update.addBatch();
            }
            answers.add(Arrays.toString(update.executeBatch()));
        }
        try (Statement statement = connection.createStatement()) {
            statement.addBatch("delete from item");
            statement.clearBatch();
            statement.addBatch("insert into item values (5, 'secret')");
            statement.addBatch("insert into item values (6, 'secret')");
            answers.add(Arrays.toString(statement.executeLargeBatch()));
            statement.addBatch("delete from item where id = 5");
            statement.addBatch("delete from item where id > 3");
            answers.add(Arrays.toString(statement.executeBatch()));
        }
    }

    private void transactions() throws SQLException {
        connection.setAutoCommit(false);
        Savepoint savepoint = connection.setSavepoint();
        connection.rollback(savepoint);
        connection.releaseSavepoint(savepoint);
        connection.commit();
        connection.rollback();
        connection.setAutoCommit(true);
        answers.add(connection.isValid(10));
        connection.setTransactionIsolation(connection.getTransactionIsolation());
        connection.setSchema(connection.getSchema());
        answers.add(connection.isReadOnly());
    }

    private void failures() {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("insert into item(name, id) values ('secret', 1)");
        } catch (SQLException e) {
            answers.add(e.getSQLState());
        }
        try (Statement statement = connection.createStatement()) {
            statement.addBatch("insert into item(id) values (1)");
            statement.executeBatch();
        } catch (SQLException e) {
            answers.add(e.getSQLState());
        }
    }

    private void ofOtherDriver() throws SQLException {
        read(earlyOfOtherDriver.executeQuery());
        try (PreparedStatement delete = otherDriver(connection).prepareStatement("delete from item where id > 0")) {
            answers.add(delete.executeUpdate());
        }
    }

    /** Stands for a driver that the probes do not know: nothing shows what its statements wrap. */
    private static Connection otherDriver(Connection real) {
        return proxy(Connection.class, (self, method, arguments) -> {
            Object statement = method.invoke(real, arguments);
            Supplier<Object> hidden = () -> statement;
            return proxy(PreparedStatement.class, (inner, called, values) -> called.invoke(hidden.get(), values));
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(JdbcStatements.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private void read(ResultSet rows) throws SQLException {
        try (rows) {
            while (rows.next()) {
                answers.add(rows.getString(1));
            }
        }
    }
}
