import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Takes connections to the database at a URL from several pools, and gives them back. */
final class JdbcPools {
    private final String url;
    private final HikariDataSource orders;
    private final DataSource lazy;
    private final BasicDataSource caching = new BasicDataSource();
    private final BlockingQueue<Connection> taken = new LinkedBlockingQueue<>();
    private final int port;

    JdbcPools(String url) throws Exception {
        this.url = url;
        orders = hikari("orders");
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "orders";
            }
        };
        routing.setTargetDataSources(Map.of("orders", orders));
        routing.afterPropertiesSet();
        lazy = new LazyConnectionDataSourceProxy(routing);
        caching.setUrl(url);
        caching.setPoolPreparedStatements(true);
        caching.setValidationQuery("select 1");

        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Connection connection = orders.getConnection();
                connection.setAutoCommit(false);
                query(connection, "select 1 as in_request");
                taken.add(connection);
                exchange.sendResponseHeaders(200, -1);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        server.start();
        port = server.getAddress().getPort();
    }

    /** Returns the answers. */
    List<Object> run() throws Exception {
        List<Object> answers = new ArrayList<>();
        answers.add(PlainHttp.send(port, "GET /hold", PlainHttp.TRACEPARENT));
        Connection held = taken.take();
        try {
            Thread.currentThread().interrupt();
            orders.getConnection();
        } catch (SQLException e) {
            answers.add(Thread.interrupted());
        }
        FutureTask<Boolean> waiting = new FutureTask<>(() -> query(orders, "select 1 as waited"));
        new Thread(waiting).start();
        while (orders.getHikariPoolMXBean().getThreadsAwaitingConnection() == 0) {
            Thread.sleep(1);
        }
        // The pool rolls back here, and after the eviction it opens another connection on its own thread.
        held.close();
        held.close();
        answers.add(waiting.get());
        orders.getHikariPoolMXBean().softEvictConnections();

        answers.add(query(lazy, "select 1 as routed"));
        answers.add(query(caching, "select 1 as cached"));
        for (String name : new String[] {"orders", url, null}) {
            try (HikariDataSource another = hikari(name)) {
                another.getConnection().close();
            }
        }
        return answers;
    }

    private HikariDataSource hikari(String name) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setPoolName(name);
        pool.setMaximumPoolSize(1);
        pool.setConnectionInitSql("select 1 as init");
        pool.setConnectionTestQuery("select 1 as test");
        return pool;
    }

    private static boolean query(DataSource pool, String sql) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            // Here a lazy proxy takes its connection, and PostgreSQL's driver runs a query.
            connection.getSchema();
            return query(connection, sql);
        }
    }

    private static boolean query(Connection connection, String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return statement.executeQuery().next();
        }
    }
}
