import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs code inside requests, and has a method for a probe to show which request a thread works for. */
final class RequestSteps {
    interface Work {
        void run() throws Exception;
    }

    private static final List<String> TAKEN = new ArrayList<>();
    private static final Semaphore UNSEEN = new Semaphore(0);
    private static final int PORT = serve();
    private static volatile Work next;

    private RequestSteps() {}

    /** Returns when the request for {@code /name} has ended. */
    static void request(String name, Work work, String... headers) throws IOException {
        next = work;
        String answer = PlainHttp.send(PORT, "GET /" + name, headers);
        if (!answer.startsWith("200")) {
            throw new IllegalStateException(name + " gave " + answer);
        }
    }

    static void step(String name) {
        synchronized (TAKEN) {
            TAKEN.add(name);
        }
        UNSEEN.release();
    }

    /** Waits for that many more steps. */
    static void await(int count) throws InterruptedException {
        if (!UNSEEN.tryAcquire(count, 1, TimeUnit.MINUTES)) {
            throw new IllegalStateException("steps are missing after " + take());
        }
    }

    static List<String> take() {
        synchronized (TAKEN) {
            List<String> names = TAKEN.stream().sorted().toList();
            TAKEN.clear();
            return names;
        }
    }

    private static int serve() {
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.createContext("/", exchange -> {
                try (exchange) {
                    next.run();
                    exchange.sendResponseHeaders(200, -1);
                } catch (Exception e) {
                    e.printStackTrace();
                }
            });
            server.start();
            return server.getAddress().getPort();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
