import com.zaxxer.hikari.HikariDataSource;
import dev.ringmark.system.support.Program;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.context.WebServerPortFileWriter;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * A service with one route for each way of being slow. Its argument is {@code shop}, or {@code stock} for the process
 * that the shop calls. {@code -Dspring.datasource.url} replaces the in-memory H2.
 */
@RestController
@EnableAutoConfiguration
public class SpringShop {
    /** Of the pool of connections, and of the pool of threads for reports. */
    private static final int POOL_SIZE = 2;

    private static final class Ledger {}

    private final DataSource connections;
    private final JdbcTemplate jdbc;
    private final HttpClient client = HttpClient.newHttpClient();
    private final ExecutorService reports = newPool("reports-", POOL_SIZE);
    private final ExecutorService checkouts = newPool("checkouts-", 1);
    private final Ledger ledger = new Ledger();
    private final Semaphore holding = new Semaphore(0);
    private final Semaphore arrived = new Semaphore(0);

    SpringShop(DataSource connections, JdbcTemplate jdbc) {
        this.connections = connections;
        this.jdbc = jdbc;
    }

    public static void main(String[] args) throws Exception {
        String role = args[0];
        var context = new SpringApplicationBuilder(SpringShop.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.datasource.url=jdbc:h2:mem:shop",
                        "spring.datasource.hikari.pool-name=shop-db",
                        "spring.datasource.hikari.maximum-pool-size=" + POOL_SIZE)
                .listeners(new WebServerPortFileWriter(role + ".port"))
                .run();
        if (role.equals("shop")) {
            createSchema(context.getBean(JdbcTemplate.class), context.getBean(HikariDataSource.class));
        }
        Program.pause(role);
        System.exit(0);
    }

    private static void createSchema(JdbcTemplate jdbc, HikariDataSource pool) {
        // Without an index, a query takes far longer than the code around it.
        jdbc.execute("create table product (id int, name varchar(20))");
        jdbc.execute("insert into product select n, 'tea' from generate_series(1, 20000) as numbers(n)");
        if (pool.getJdbcUrl().startsWith("jdbc:h2:")) {
            jdbc.execute("create alias pg_sleep for 'SpringShop.sleepSeconds'");
        }
    }

    public static void sleepSeconds(double seconds) throws InterruptedException {
        Thread.sleep(Math.round(seconds * 1000));
    }

    private static ExecutorService newPool(String prefix, int threads) {
        return Executors.newFixedThreadPool(threads, new CustomizableThreadFactory(prefix));
    }

    @GetMapping("/orders/{id}")
    List<String> order(@PathVariable int id, @RequestParam(defaultValue = "4") int items) {
        return IntStream.range(id, id + items)
                .mapToObj(item -> jdbc.queryForObject("select name from product where id = ?", String.class, item))
                .toList();
    }

    @GetMapping("/search")
    int search(@RequestParam(defaultValue = "0") int ms) {
        return jdbc.queryForList("select pg_sleep(?)", ms / 1000.0).size();
    }

    @GetMapping("/checkout")
    String checkout(@RequestParam(defaultValue = "0") int ms) throws Exception {
        URI stock = URI.create("http://127.0.0.1:" + Files.readString(Path.of("stock.port")) + "/stock/tea?ms=" + ms);
        return checkouts
                .submit(() -> client.send(HttpRequest.newBuilder(stock).build(), HttpResponse.BodyHandlers.ofString()))
                .get()
                .body();
    }

    @GetMapping("/stock/{sku}")
    String stock(@PathVariable String sku, @RequestParam int ms) throws InterruptedException {
        Thread.sleep(ms);
        return sku;
    }

    @GetMapping("/catalog")
    int catalog() {
        arrived.release(POOL_SIZE);
        return jdbc.queryForObject("select count(*) from product", Integer.class);
    }

    @GetMapping("/hog/connection")
    String hogConnection(@RequestParam int ms) throws Exception {
        try (Connection held = connections.getConnection()) {
            return hold(ms);
        }
    }

    @GetMapping("/report")
    String report() throws Exception {
        var report = reports.submit(() -> "report");
        arrived.release(POOL_SIZE);
        return report.get();
    }

    @GetMapping("/hog/worker")
    String hogWorker(@RequestParam int ms) throws Exception {
        return reports.submit(() -> hold(ms)).get();
    }

    @GetMapping("/balance")
    String balance() {
        arrived.release();
        synchronized (ledger) {
            return "balance";
        }
    }

    @GetMapping("/hog/lock")
    String hogLock(@RequestParam int ms) throws InterruptedException {
        synchronized (ledger) {
            return hold(ms);
        }
    }

    /** Answers once that many hogs have what they asked for. */
    @GetMapping("/held")
    void awaitHogs(@RequestParam int hogs) throws InterruptedException {
        holding.acquire(hogs);
    }

    /** Returns the thread's name that long after the request that must wait for it has arrived. */
    private String hold(int ms) throws InterruptedException {
        arrived.drainPermits();
        holding.release();
        arrived.acquire();
        Thread.sleep(ms);
        return Thread.currentThread().getName();
    }
}
