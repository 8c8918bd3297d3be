package dev.ringmark.example.shop;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ringmark.Marker;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code GET /search?q=words} and {@code POST /checkout?product=N&qty=N} on loopback, and prints its address.
 *
 * <p>Usage: {@code Shop [PORT [--until-input-ends]]}
 */
public final class Shop {
    private static final Marker REQUEST = Marker.define("http:request", "id %d method %s path %s");
    private static final Marker RESPONSE =
            Marker.define("http:response", "id %d status #2u%u bytes #4u%u micros #4u%u");

    private static final int WORKERS = 4;

    private final Products products = new Products();
    private final Checkout checkout = new Checkout(products);
    private final AtomicLong requests = new AtomicLong();

    private record Response(int status, String body) {}

    private Shop() {}

    public static void main(String[] args) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 8080;
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        AtomicInteger started = new AtomicInteger();
        ExecutorService workers =
                Executors.newFixedThreadPool(WORKERS, work -> new Thread(work, "worker-" + started.incrementAndGet()));
        server.setExecutor(workers);
        server.createContext("/", new Shop()::handle);
        server.start();
        System.out.println("http://127.0.0.1:" + server.getAddress().getPort());

        if (args.length > 1 && args[1].equals("--until-input-ends")) {
            System.in.transferTo(OutputStream.nullOutputStream());
            server.stop(0);
            workers.shutdown();
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        long startNs = System.nanoTime();
        long id = requests.incrementAndGet();
        String path = exchange.getRequestURI().getPath();
        REQUEST.mark(id, exchange.getRequestMethod(), path);

        Response response = answer(
                exchange.getRequestMethod() + " " + path,
                exchange.getRequestURI().getRawQuery());
        byte[] body = (response.body() + "\n").getBytes(StandardCharsets.UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(response.status(), body.length);
            exchange.getResponseBody().write(body);
        }
        RESPONSE.mark(id, response.status(), body.length, (System.nanoTime() - startNs) / 1000);
    }

    private Response answer(String route, @Nullable String query) {
        try {
            Map<String, String> parameters = parse(query);
            return switch (route) {
                case "GET /search" -> search(parameters.getOrDefault("q", ""));
                case "POST /checkout" ->
                    buy(
                            Integer.parseInt(parameters.getOrDefault("product", "")),
                            Integer.parseInt(parameters.getOrDefault("qty", "1")));
                default -> new Response(404, "try GET /search?q=oak+chair or POST /checkout?product=7&qty=2");
            };
        } catch (IllegalArgumentException e) {
            return new Response(400, String.valueOf(e.getMessage()));
        }
    }

    private Response search(String words) {
        return new Response(
                200, products.search(words).stream().map(Product::toString).collect(Collectors.joining("\n")));
    }

    private Response buy(int product, int quantity) {
        return checkout.buy(product, quantity)
                .map(receipt -> new Response(200, receipt))
                .orElse(new Response(409, "out of stock"));
    }

    private static Map<String, String> parse(@Nullable String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query == null ? new String[0] : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters.put(parts[0], parts.length > 1 ? URLDecoder.decode(parts[1], StandardCharsets.UTF_8) : "");
        }
        return parameters;
    }
}
