import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** A client that no built-in probe sees. */
final class PlainHttp {
    static final String TRACEPARENT = "traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    private PlainHttp() {}

    /** Returns the status and the body, once the server has closed the connection. */
    static String send(int port, String methodAndTarget, String... headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            String head = methodAndTarget + " HTTP/1.0\r\nHost: localhost\r\n" + String.join("\r\n", headers);
            socket.getOutputStream().write((head.strip() + "\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8)
                    .replaceFirst("(?s)^HTTP/1.. (\\d+).*?\r\n\r\n", "$1 ");
        }
    }
}
