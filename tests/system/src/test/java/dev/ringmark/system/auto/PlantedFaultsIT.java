package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Makes an unmodified Spring Boot service slow in known ways, and checks the cause that {@code explain} names. */
@Slow
class PlantedFaultsIT {
    private static final List<String> ROUTES =
            List.of("/orders/{id}", "/search", "/catalog", "/report", "/checkout", "/balance");
    private static final int QUICK_REQUESTS = 12;
    private static final String DELAY = "?ms=700";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private int port;

    @Test
    void eachFaultIsNamedOnH2() throws Exception {
        assertEachFaultIsNamed("jdbc:h2:mem:shop", "com.h2database:h2:2.3.232");
    }

    @Test
    void eachFaultIsNamedOnPostgres() throws Exception {
        assertEachFaultIsNamed(Postgres.start(sandbox).jdbcUrl(), "org.postgresql:postgresql:42.7.13");
    }

    /** The database must be empty. */
    private void assertEachFaultIsNamed(String jdbcUrl, String driver) throws Exception {
        Child record = startAndAttach(jdbcUrl, driver);
        sendQuickRequests();
        sendSlow("/orders/{id}", "?items=900");
        sendSlow("/search", DELAY);
        sendSlow("/checkout", DELAY);
        sendBehindHogs("/catalog", 2, "/hog/connection");
        sendBehindHogs("/report", 2, "/hog/worker");
        String lockOwner = sendBehindHogs("/balance", 1, "/hog/lock").get(0);
        // A span ends after its answer is sent, so the planted requests must not be the last.
        sendQuickRequests();
        record.signal("INT");
        assertThat(record.awaitExit().assertStatus(0).messages())
                .noneMatch(message -> message.contains("failed") || message.contains("is not probed"));

        Map<String, String> causes = new LinkedHashMap<>();
        for (String route : ROUTES) {
            causes.put(route, causeOfSlowRequest(route));
        }
        assertSoftly(softly -> {
            softly.assertThat(causes.get("/orders/{id}"))
                    .contains("in 900 calls of select name from product where id = ? (jdbc:query), typically 4");
            softly.assertThat(causes.get("/search"))
                    .containsPattern("(own time in|jvm:.*, in) select pg_sleep\\(\\?\\) \\(jdbc:query\\)");
            softly.assertThat(causes.get("/catalog"))
                    .containsSubsequence("the wait for a connection of shop-db", "held by", "GET /hog/connection");
            softly.assertThat(causes.get("/report"))
                    .containsSubsequence("the queue of reports", "which ran tasks of", "GET /hog/worker");
            softly.assertThat(causes.get("/checkout"))
                    .containsSubsequence(
                            "jvm:sleep", "in GET /stock/{sku} (http:server)", "which it called from checkouts-1");
            softly.assertThat(causes.get("/balance"))
                    .containsSubsequence("jvm:monitor_enter SpringShop$Ledger", "held by " + lockOwner + ",");
        });
        Exit tree = sandbox.reader("print", sandbox.output(), "--tree", "--trace-id", slowRequestId("/checkout"));
        assertThat(tree.assertStatus(0).output())
                .containsSubsequence(
                        "path /checkout", "  executor:task", "  http:client", "  http:server", "/stock/{sku}")
                .doesNotContain("/balance");
    }

    private Child startAndAttach(String jdbcUrl, String driver) throws Exception {
        SampleService service = SampleService.compile(
                sandbox,
                "SpringShop",
                "org.springframework.boot:spring-boot-starter-web:3.5.16",
                "org.springframework.boot:spring-boot-starter-jdbc:3.5.16",
                driver);
        String url = "-Dspring.datasource.url=" + jdbcUrl;
        Child shop = service.command("shop").jvm(url).start();
        Child stock = service.command("stock").jvm(url).start();
        shop.awaitPause("shop");
        stock.awaitPause("stock");
        port = Integer.parseInt(Files.readString(sandbox.directory().resolve("shop.port")));
        sendQuickRequests();

        String options = "--auto all --jvm all --pid " + shop.pid() + " --pid " + stock.pid();
        Child record = sandbox.tool(
                        Stream.concat(Stream.of("record", "-o", sandbox.output()), Stream.of(options.split(" ")))
                                .toArray())
                .start();
        Patience.await("the recording of both")
                .untilAsserted(() -> assertThat(record.messages().lines())
                        .filteredOn(line -> line.startsWith("ringmark: recording "))
                        .hasSize(2));
        return record;
    }

    private void sendQuickRequests() {
        for (int i = 0; i < QUICK_REQUESTS; i++) {
            ROUTES.forEach(route -> send(request(route)).join());
        }
    }

    private void sendSlow(String route, String query) {
        send(request(route + query).header("traceparent", "00-" + slowRequestId(route) + "-b7ad6b7169203331-01"))
                .join();
    }

    /** Returns the names of the threads that held what the request waited for. */
    private List<String> sendBehindHogs(String route, int count, String hogPath) {
        List<CompletableFuture<String>> hogs = Stream.generate(() -> send(request(hogPath + DELAY)))
                .limit(count)
                .toList();
        send(request("/held?hogs=" + count)).join();
        sendSlow(route, "");
        return hogs.stream().map(CompletableFuture::join).toList();
    }

    private HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target.replace("{id}", "17")))
                .timeout(Patience.LIMIT);
    }

    private CompletableFuture<String> send(HttpRequest.Builder request) {
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> {
                    assertThat(response.statusCode()).as("%s", response).isEqualTo(200);
                    return response.body();
                });
    }

    private static String slowRequestId(String route) {
        return "%032x".formatted(ROUTES.indexOf(route) + 1);
    }

    /** Finds it by its id, since on a busy machine the first request after attaching may be slower still. */
    private String causeOfSlowRequest(String route) throws IOException {
        String filter = "route == \"" + route + "\"";
        Exit explain = sandbox.reader(
                        "explain", sandbox.output(), "-e", "http:server", "--filter", filter, "--format", "json")
                .assertStatus(0);
        JsonNode slowest = new ObjectMapper().readTree(explain.output()).get("slowest");
        for (JsonNode span : slowest) {
            if (span.path("trace_id").asText().equals(slowRequestId(route))) {
                return span.get("cause").asText();
            }
        }
        throw new AssertionError("the slow request to " + route + " is not among " + slowest + explain.errors());
    }
}
