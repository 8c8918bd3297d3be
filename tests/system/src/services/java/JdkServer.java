import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

public final class JdkServer {
    public static void main(String[] args) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(price(exchange.getRequestURI().getPath()), -1);
            }
        });
        server.start();
        int port = server.getAddress().getPort();
        Rounds.run(() -> List.of(
                PlainHttp.send(port, "GET /orders/17;jsessionid=secret?token=secret", PlainHttp.TRACEPARENT),
                PlainHttp.send(port, "POST /v2/fail"),
                PlainHttp.send(port, "GET /last")));
    }

    static int price(String path) {
        // MARK
        return path.endsWith("fail") ? 503 : 200;
    }
}
