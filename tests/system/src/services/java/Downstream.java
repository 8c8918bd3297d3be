import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ServerSocketFactory;

/** A server that no built-in probe sees, and that keeps the bytes of each request. A path's last name chooses the answer. */
final class Downstream {
    /** For each request, the peer's port and the bytes, with {@code |} for a line's end and without the server's port. */
    static final List<String> RECEIVED = new CopyOnWriteArrayList<>();
    /** Has a permit for each request for {@code hang}, which is never answered. */
    static final Semaphore HANGING = new Semaphore(0);

    /** No request is answered, and no connection closed for one, while a client holds this. */
    static final Object ANSWERING = new Object();

    private static final Pattern PATH = Pattern.compile("^\\w+ (/[\\w-]+)/(\\w+)");
    private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: (\\d+)");

    private final ServerSocket listener;
    private final AtomicInteger flakyRequests = new AtomicInteger();

    Downstream(ServerSocketFactory sockets) throws IOException {
        listener = sockets.createServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        new Thread(() -> {
                    try {
                        while (true) {
                            Socket socket = listener.accept();
                            new Thread(() -> serve(socket)).start();
                        }
                    } catch (IOException e) {
                        throw new IllegalStateException(e);
                    }
                })
                .start();
    }

    int port() {
        return listener.getLocalPort();
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            for (String request = read(in); request != null; request = read(in)) {
                RECEIVED.add(socket.getPort() + " "
                        + request.replace("127.0.0.1:" + port(), "127.0.0.1").replace("\r\n", "|"));
                String answer;
                synchronized (ANSWERING) {
                    answer = answer(request);
                }
                if (answer == null) {
                    return;
                }
                socket.getOutputStream().write(answer.getBytes(ISO_8859_1));
                if (answer.startsWith("garbage")) {
                    return;
                }
            }
        } catch (IOException closedByTheClient) {
            // As after a cancellation.
        }
    }

    /** Null to close the connection. */
    private String answer(String request) {
        Matcher path = PATH.matcher(request);
        path.find();
        return switch (path.group(2)) {
            case "missing" -> response("404 Not Found");
            case "fail" -> response("500 Internal Server Error");
            case "moved" -> response("302 Found\r\nLocation: " + path.group(1) + "/arrived?token=secret");
            case "empty" -> "HTTP/1.1 204 No Content\r\n\r\n";
            case "flaky" -> flakyRequests.incrementAndGet() % 2 == 1 ? null : response("200 OK");
            case "garbage" -> "garbage secret\r\n\r\n";
            case "hang" -> {
                HANGING.release();
                yield "";
            }
            default -> response("200 OK");
        };
    }

    private static String response(String statusAndHeaders) {
        return "HTTP/1.1 " + statusAndHeaders + "\r\nContent-Length: 6\r\n\r\nsecret";
    }

    private static String read(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                return null;
            }
            head.append((char) next);
        }
        Matcher length = LENGTH.matcher(head);
        return head + new String(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0), ISO_8859_1);
    }
}
