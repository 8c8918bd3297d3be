package dev.ringmark.example.shop;

import static dev.ringmark.Attribute.description;
import static dev.ringmark.Attribute.unit;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.StateDump;
import dev.ringmark.TraceId;
import dev.ringmark.Tracepoint;
import dev.ringmark.histogram.EventHistogram;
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
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code GET /search?q=words}, {@code POST /checkout?product=N&qty=N}, {@code GET /bestsellers} and
 * {@code GET /latency} on loopback, and prints its address.
 *
 * <p>Usage: {@code Shop [PORT [--until-input-ends]]}
 */
public final class Shop {
    private static final Tracepoint<Request> REQUEST =
            Tracepoint.define("http:request", Request.class, description("From a request's headers to its answer"));
    private static final Marker RESPONSE =
            Marker.define("http:response", "status #2u%u size #4u%u", unit("size", "bytes"));

    private static final int WORKERS = 4;

    private final Products products = new Products();
    private final Checkout checkout;
    private final Bestsellers bestsellers = new Bestsellers();
    private final EventHistogram latency = EventHistogram.ofSpans("http:request");

    private record Request(String method, String path) {}

    private record Response(int status, String body) {}

    private Shop(Ledger ledger) {
        checkout = new Checkout(products, ledger);
        StateDump.register(checkout::emitStock);
        Checkout.SOLD.attach(bestsellers::count);
    }

    public static void main(String[] args) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 8080;
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        AtomicInteger started = new AtomicInteger();
        ExecutorService workers =
                Executors.newFixedThreadPool(WORKERS, work -> new Thread(work, "worker-" + started.incrementAndGet()));
        server.setExecutor(workers);
        Ledger ledger = new Ledger();
        server.createContext("/", new Shop(ledger)::handle);
        server.start();
        System.out.println("http://127.0.0.1:" + server.getAddress().getPort());

        if (args.length > 1 && args[1].equals("--until-input-ends")) {
            System.in.transferTo(OutputStream.nullOutputStream());
            server.stop(0);
            workers.shutdown();
            ledger.close();
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        String traceparent = exchange.getRequestHeaders().getFirst("traceparent");
        TraceId id = traceparent == null ? TraceId.random() : TraceId.of(traceparent);
        Request request = new Request(
                exchange.getRequestMethod(), exchange.getRequestURI().getPath());
        RequestContext.Scope scope = RequestContext.open(id);
        try (scope;
                exchange) {
            REQUEST.span(request)
                    .run(() -> send(
                            exchange, answer(request, exchange.getRequestURI().getRawQuery())));
        }
    }

    private static void send(HttpExchange exchange, Response response) throws IOException {
        byte[] body = (response.body() + "\n").getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        exchange.sendResponseHeaders(response.status(), body.length);
        exchange.getResponseBody().write(body);
        RESPONSE.mark(response.status(), body.length);
    }

    private Response answer(Request request, @Nullable String query) {
        try {
            Map<String, String> parameters = parse(query);
            return switch (request.method() + " " + request.path()) {
                case "GET /search" -> search(parameters.getOrDefault("q", ""));
                case "POST /checkout" ->
                    buy(
                            Integer.parseInt(parameters.getOrDefault("product", "")),
                            Integer.parseInt(parameters.getOrDefault("qty", "1")));
                case "GET /bestsellers" -> new Response(200, String.join("\n", bestsellers.top()));
                case "GET /latency" -> latency();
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

    private Response latency() {
        Histogram nanos = latency.snapshot();
        return new Response(
                200,
                "requests " + nanos.getTotalCount()
                        + "\np50 " + nanos.getValueAtPercentile(50) / 1000 + " us"
                        + "\np99 " + nanos.getValueAtPercentile(99) / 1000 + " us"
                        + "\nmax " + nanos.getMaxValue() / 1000 + " us");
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
