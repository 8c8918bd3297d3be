package dev.ringmark.daemon.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.Address;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.LongSupplier;

/** Serves a run directory's counters to Prometheus, on dedicated threads. */
public final class MetricsServer {
    private static final String PATH = "/metrics";

    /** Each may hold a thread. Further ones are closed at once. */
    private static final int MAX_CONNECTIONS = 64;

    private static final int CLIENT_SECONDS = 10;
    private static final int EXAMPLE_PORT = 9757;

    private final HttpServer server;
    private final String host;
    private final RunDirectory run;
    private final LongSupplier daemonErrors;

    private MetricsServer(HttpServer server, String host, RunDirectory run, LongSupplier daemonErrors) {
        this.server = server;
        this.host = host;
        this.run = run;
        this.daemonErrors = daemonErrors;
    }

    /** Reads {@code [HOST:]PORT}, on loopback without a host. Throws {@link IllegalArgumentException} for a wrong one. */
    public static InetSocketAddress parseAddress(String text) {
        try {
            return Address.parse(text, EXAMPLE_PORT).resolve();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Binds the port. Clients wait until {@link #start}. */
    public static MetricsServer bind(InetSocketAddress address, RunDirectory run, LongSupplier daemonErrors)
            throws IOException {
        // The JDK's server takes its limits only from properties, and has none by default.
        System.setProperty("sun.net.httpserver.maxReqTime", Integer.toString(CLIENT_SECONDS));
        System.setProperty("sun.net.httpserver.maxRspTime", Integer.toString(CLIENT_SECONDS));
        System.setProperty("jdk.httpserver.maxConnections", Integer.toString(MAX_CONNECTIONS));
        String host =
                address.getHostString().contains(":") ? "[" + address.getHostString() + "]" : address.getHostString();
        try {
            return new MetricsServer(HttpServer.create(address, 0), host, run, daemonErrors);
        } catch (IOException e) {
            throw new IOException(
                    "cannot serve metrics on " + host + ":" + address.getPort() + ": " + e.getMessage(), e);
        }
    }

    /** Serves until the process exits, and returns the URL. */
    public String start() {
        server.setExecutor(Executors.newCachedThreadPool(work -> BackgroundThreads.create("ringmark-metrics", work)));
        server.createContext("/", this::answer);
        server.start();
        return "http://" + host + ":" + server.getAddress().getPort() + PATH;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!exchange.getRequestURI().getPath().equals(PATH)) {
                send(exchange, HttpURLConnection.HTTP_NOT_FOUND, "The metrics are at " + PATH + ".\n");
            } else if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(exchange, HttpURLConnection.HTTP_BAD_METHOD, "Use GET.\n");
            } else {
                sendMetrics(exchange);
            }
        }
    }

    private void sendMetrics(HttpExchange exchange) throws IOException {
        String metrics;
        try {
            metrics = read();
        } catch (IOException e) {
            send(exchange, HttpURLConnection.HTTP_INTERNAL_ERROR, PrivateFiles.describe(e) + "\n");
            return;
        }
        send(exchange, HttpURLConnection.HTTP_OK, metrics);
    }

    /** One at a time, so that any number of clients take one core at most. */
    private synchronized String read() throws IOException {
        return PrometheusText.of(RunStatus.read(run), daemonErrors.getAsLong());
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        boolean head = exchange.getRequestMethod().equals("HEAD");
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", PrometheusText.CONTENT_TYPE);
        exchange.sendResponseHeaders(status, head ? -1 : body.length);
        if (!head) {
            exchange.getResponseBody().write(body);
        }
    }
}
