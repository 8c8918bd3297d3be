import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * For each line {@code PORT SECONDS} of its input, loads that port of the loopback interface for that long, and prints
 * the number of requests and their rate. One process serves a whole run, so that it is warm too.
 */
public final class Load {
    /** Enough that two cores never idle, or a tracer's work would hide in the gaps. */
    private static final int CONNECTIONS = 8;

    private static final long ANSWER_TIMEOUT_MS = 30_000;
    private static final byte[] OK = "HTTP/1.1 200".getBytes(US_ASCII);
    private static final byte[] LAST_CHUNK = "\r\n0\r\n\r\n".getBytes(US_ASCII);
    private static final byte[][] REQUESTS = IntStream.range(0, 1000)
            .mapToObj(id -> ("GET /orders/" + id + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII))
            .toArray(byte[][]::new);

    private long sent;
    private long answered;

    public static void main(String[] args) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ");
            new Load().run(Integer.parseInt(words[0]), (long) (Double.parseDouble(words[1]) * 1e9));
        }
    }

    private void run(int port, long durationNs) throws IOException {
        try (Selector selector = Selector.open()) {
            for (int i = 0; i < CONNECTIONS; i++) {
                SocketChannel.open(new InetSocketAddress("127.0.0.1", port))
                        .setOption(StandardSocketOptions.TCP_NODELAY, true)
                        .configureBlocking(false)
                        .register(selector, SelectionKey.OP_READ, ByteBuffer.allocate(4096));
            }
            long startNs = System.nanoTime();
            for (SelectionKey connection : selector.keys()) {
                send(connection);
            }
            while (answered < sent) {
                if (selector.select(ANSWER_TIMEOUT_MS) == 0) {
                    throw new IOException("port " + port + " gave no answer in " + ANSWER_TIMEOUT_MS + " ms");
                }
                boolean goesOn = System.nanoTime() - startNs < durationNs;
                for (SelectionKey connection : selector.selectedKeys()) {
                    if (receive(connection) && goesOn) {
                        send(connection);
                    }
                }
                selector.selectedKeys().clear();
            }
            System.out.println(answered + " " + Math.round(answered * 1e9 / (System.nanoTime() - startNs)));
            for (SelectionKey connection : selector.keys()) {
                connection.channel().close();
            }
        }
    }

    private void send(SelectionKey connection) throws IOException {
        ((SocketChannel) connection.channel()).write(ByteBuffer.wrap(REQUESTS[(int) (sent++ % REQUESTS.length)]));
    }

    /** Returns whether the answer is now whole. Spring sends JSON in chunks. */
    private boolean receive(SelectionKey connection) throws IOException {
        ByteBuffer answer = (ByteBuffer) connection.attachment();
        boolean isClosed = ((SocketChannel) connection.channel()).read(answer) < 0;
        int length = answer.position();
        if (isClosed || !answer.hasRemaining() || (length >= OK.length && !hasAt(answer, 0, OK))) {
            throw new IOException("not the expected answer: " + new String(answer.array(), 0, length, US_ASCII));
        }
        if (length < OK.length || !hasAt(answer, length - LAST_CHUNK.length, LAST_CHUNK)) {
            return false;
        }
        answer.clear();
        answered++;
        return true;
    }

    private static boolean hasAt(ByteBuffer buffer, int offset, byte[] expected) {
        return Arrays.equals(buffer.array(), offset, offset + expected.length, expected, 0, expected.length);
    }
}
