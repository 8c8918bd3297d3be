package app;

import dev.ringmark.Marker;
import java.net.URI;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Answers one request of its own, on loopback, and ends. */
@SpringBootApplication
@RestController
public class App {
    static final Marker ORDER = Marker.define("shop:order", "qty %d");

    @GetMapping("/order")
    String order() {
        ORDER.mark(7);
        return "done";
    }

    public static void main(String[] args) throws Exception {
        try (var context = SpringApplication.run(App.class, "--server.address=127.0.0.1", "--server.port=0")) {
            String port = context.getEnvironment().getProperty("local.server.port");
            URI.create("http://127.0.0.1:" + port + "/order").toURL().openStream().close();
        }
    }
}
