import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Answers with two queries. Once it listens, it writes its port, its process id and its start time to the given pipe. */
@RestController
@EnableAutoConfiguration
public class OrderService {
    public record Order(int id, int quantity, String product) {}

    private record OrderRow(int productId, int quantity) {}

    private final JdbcTemplate jdbc;

    OrderService(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        jdbc.execute("create table product (id int primary key, name varchar(20))");
        jdbc.execute("create table orders (id int primary key, product_id int, quantity int)");
        jdbc.execute("insert into product select x, 'product ' || x from system_range(0, 99)");
        jdbc.execute("insert into orders select x, mod(x, 100), mod(x, 7) + 1 from system_range(0, 999)");
    }

    public static void main(String[] args) throws IOException {
        String port = new SpringApplicationBuilder(OrderService.class)
                .properties("server.address=127.0.0.1", "server.port=0", "server.tomcat.max-keep-alive-requests=-1")
                .run()
                .getEnvironment()
                .getProperty("local.server.port");
        long startMs = ManagementFactory.getRuntimeMXBean().getStartTime();
        Files.writeString(Path.of(args[0]), port + " " + ProcessHandle.current().pid() + " " + startMs + "\n");
    }

    @GetMapping("/orders/{id}")
    Order order(@PathVariable int id) {
        OrderRow order = jdbc.queryForObject(
                "select product_id, quantity from orders where id = ?",
                (row, number) -> new OrderRow(row.getInt(1), row.getInt(2)),
                id);
        String product = jdbc.queryForObject("select name from product where id = ?", String.class, order.productId());
        return new Order(id, order.quantity(), product);
    }

    @GetMapping("/live-heap")
    long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
