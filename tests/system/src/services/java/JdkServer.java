import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

public final class JdkServer {
    private static final BlockingQueue<HttpExchange> UNANSWERED = new LinkedBlockingQueue<>();

    public static void main(String[] args) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(price(exchange.getRequestURI().getPath()), -1);
            }
        });
        server.createContext("/throw", exchange -> {
            try (exchange) {
                throw new IllegalStateException("secret");
            }
        });
        server.createContext("/later", exchange -> {}).getFilters().add(Filter.afterHandler("", UNANSWERED::add));
        server.createContext("/private", exchange -> {}).getFilters().add(new Refusal());
        // With no executor of its own, the server runs handlers on one thread. So each ends before the next begins.
        server.start();
        int port = server.getAddress().getPort();
        Rounds.run(() -> List.of(
                PlainHttp.send(port, "GET /orders/17;jsessionid=secret?token=secret", PlainHttp.TRACEPARENT),
                PlainHttp.send(port, "POST /v2/fail"),
                PlainHttp.send(port, "GET /throw"),
                PlainHttp.send(port, "GET /private"),
                answerLater(port, "/later/body", JdkServer::sendBody),
                answerLater(port, "/later/nothing", HttpExchange::close),
                PlainHttp.send(port, "GET /last")));
    }

    static int price(String path) {
        // MARK
        return path.endsWith("fail") ? 503 : 200;
    }

    private static String answerLater(int port, String path, Consumer<HttpExchange> answer) throws Exception {
        FutureTask<String> client = new FutureTask<>(() -> PlainHttp.send(port, "GET " + path));
        new Thread(client).start();
        HttpExchange exchange = UNANSWERED.take();
        PlainHttp.send(port, "GET /meanwhile");
        answer.accept(exchange);
        return client.get();
    }

    /** Closes only the body, which is enough. */
    private static void sendBody(HttpExchange exchange) {
        try (OutputStream body = exchange.getResponseBody()) {
            exchange.sendResponseHeaders(202, 1);
            body.write('x');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Refusal extends Filter {
        @Override
        public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
            exchange.sendResponseHeaders(403, -1);
        }

        @Override
        public String description() {
            return "";
        }
    }
}
