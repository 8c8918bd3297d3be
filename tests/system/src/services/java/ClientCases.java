import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;

/** The calls that each client makes, in a request of its own. A call's path starts with the name of its client. */
final class ClientCases {
    static final String OWN_TRACEPARENT = "00-11111111111111111111111111111111-2222222222222222-00";

    /** Sends the body {@code secret} with a POST, follows redirects, and returns the status. Headers are names and values. */
    interface Client {
        int call(String method, String url, String... headers) throws Exception;
    }

    private final List<String> names = new ArrayList<>();
    private final List<Callable<Object>> outsideRequests = new ArrayList<>();
    private final List<Object> answers = new CopyOnWriteArrayList<>();
    private final HttpServer front = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    /** Holds a port on which nothing listens. */
    private final Socket bound = new Socket();

    final String server;
    final String refusing;

    ClientCases() throws Exception {
        server = "http://127.0.0.1:" + new Downstream(ServerSocketFactory.getDefault()).port();
        bound.bind(new InetSocketAddress("127.0.0.1", 0));
        refusing = "http://127.0.0.1:" + bound.getLocalPort();
    }

    void add(String name, Client client) {
        add(name, server, client);
    }

    void add(String name, String origin, Client client) {
        String base = origin + "/" + name;
        inRequest(
                name,
                () -> List.of(
                        client.call("GET", base + "/orders/17;id=secret?token=secret", "Authorization", "secret"),
                        client.call("POST", base + "/orders"),
                        client.call("GET", base + "/missing"),
                        client.call("GET", base + "/fail"),
                        client.call("GET", base + "/moved"),
                        client.call("GET", base + "/empty"),
                        client.call("GET", base + "/flaky"),
                        client.call("GET", base + "/own", "TraceParent", OWN_TRACEPARENT),
                        outcomeOf(() -> client.call("POST", base + "/garbage")),
                        outcomeOf(() -> client.call("GET", refusing + "/" + name + "/refused?token=secret"))));
        outsideRequests.add(() -> client.call("GET", base + "/outside"));
    }

    /** For what only one library does. */
    void inRequest(String name, Callable<Object> work) {
        names.add(name);
        front.createContext("/" + name + "/", exchange -> {
            try (exchange) {
                try {
                    answers.add(work.call());
                } catch (Exception e) {
                    e.printStackTrace();
                    System.exit(1);
                }
                exchange.sendResponseHeaders(200, -1);
            }
        });
    }

    static Object outcomeOf(Callable<Object> call) {
        try {
            return call.call();
        } catch (Exception e) {
            return (e instanceof ExecutionException ? e.getCause() : e)
                    .getClass()
                    .getName();
        }
    }

    /** What the servers received in a round is among its answers, and in a file that is named by its number. */
    void run(String directory) throws Exception {
        front.start();
        AtomicInteger round = new AtomicInteger();
        Rounds.run(() -> {
            answers.clear();
            Downstream.RECEIVED.clear();
            for (String name : names) {
                PlainHttp.send(front.getAddress().getPort(), "GET /" + name + "/");
            }
            for (Callable<Object> call : outsideRequests) {
                answers.add(call.call());
            }
            Files.write(Path.of(directory, "received-" + round.incrementAndGet()), Downstream.RECEIVED);
            Downstream.RECEIVED.forEach(request -> answers.add(request.split(" ", 2)[1]));
            return answers;
        });
    }
}
