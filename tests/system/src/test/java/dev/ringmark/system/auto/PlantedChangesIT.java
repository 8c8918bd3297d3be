package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Records an unmodified Spring Boot service before and after known changes, and checks what {@code diff} says grew. */
@Slow
class PlantedChangesIT {
    /** Enough that a burst of other work on the machine does not make the baseline noisy. */
    private static final int QUICK_ROUNDS = 200;

    private static final int SLOW_ROUNDS = 20;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private int port;

    @Test
    void moreQueriesASlowerQueryAndALockAreEachNamed() throws Exception {
        Child shop = SampleService.compile(
                        sandbox,
                        "SpringShop",
                        "org.springframework.boot:spring-boot-starter-web:3.5.16",
                        "org.springframework.boot:spring-boot-starter-jdbc:3.5.16",
                        "com.h2database:h2:2.3.232")
                .command("shop")
                .start();
        shop.awaitPause("shop");
        port = Integer.parseInt(Files.readString(sandbox.directory().resolve("shop.port")));

        Path before = record(shop, "before", QUICK_ROUNDS, () -> {
            send("/orders/17?items=1").join();
            send("/search?ms=2").join();
            send("/balance").join();
        });
        Path after = record(shop, "after", SLOW_ROUNDS, () -> {
            send("/orders/17?items=100").join();
            send("/search?ms=200").join();
            CompletableFuture<Void> hog = send("/hog/lock?ms=200");
            send("/held?hogs=1").join();
            send("/balance").join();
            hog.join();
        });

        Exit diff = sandbox.reader("diff", before, after, "--fail-over", "20%", "--format", "json");
        JsonNode operations =
                new ObjectMapper().readTree(diff.assertStatus(1).output()).get("operations");
        // On a busy machine, each query may have become slower too.
        assertThat(largestGrowth(operations, "GET /orders/{id}").replaceFirst("^both", "count"))
                .isEqualTo("count: calls of select name from product where id = ? (jdbc:query)");
        assertThat(largestGrowth(operations, "GET /search"))
                .isEqualTo("time: calls of select pg_sleep(?) (jdbc:query)");
        assertThat(largestGrowth(operations, "GET /balance")).startsWith("count: jvm:monitor_enter SpringShop$Ledger");
    }

    private Path record(Child shop, String name, int rounds, Runnable round) throws Exception {
        Path output = sandbox.directory().resolve(name);
        Child record = sandbox.tool("record", "-o", output, "--auto", "all", "--jvm", "all", "--pid", shop.pid())
                .start();
        record.awaitMessage("ringmark: recording ");
        for (int i = 0; i < rounds; i++) {
            round.run();
        }
        record.signal("INT");
        record.awaitExit().assertStatus(0);
        return output;
    }

    private CompletableFuture<Void> send(String target) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
                .timeout(Patience.LIMIT)
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .thenAccept(response -> assertThat(response.statusCode()).isEqualTo(200));
    }

    private static String largestGrowth(JsonNode operations, String operation) {
        for (JsonNode change : operations) {
            if (change.get("operation").asText().equals(operation)) {
                assertThat(change.get("verdict").asText()).as("%s", change).isEqualTo("slower");
                return change.at("/parts/0/by").asText() + ": "
                        + change.at("/parts/0/text").asText();
            }
        }
        throw new AssertionError(operation + " is not among " + operations);
    }
}
