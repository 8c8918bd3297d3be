package dev.ringmark.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** A port on loopback that leads to a relay, and fails after so many bytes from a sender. */
final class FaultyLink implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger faults = new AtomicInteger();

    private volatile int relayPort;
    private volatile LongSupplier allowance = () -> Long.MAX_VALUE;
    private volatile boolean stalls;
    private volatile long nanosPerByte;

    /** Until it {@link #leadTo leads to} a relay, it hangs up on everybody. */
    FaultyLink() throws IOException {
        background(this::accept);
    }

    int port() {
        return server.getLocalPort();
    }

    void leadTo(int port) {
        relayPort = port;
    }

    /** Each new connection is broken after that many bytes, with the relay's answers still on their way. */
    void breakAfter(LongSupplier bytes) {
        allowance = bytes;
        stalls = false;
    }

    /** Each new connection stands still after that many bytes. */
    void stallAfter(long bytes) {
        allowance = () -> bytes;
        stalls = true;
    }

    void slowTo(long bytesPerSecond) {
        nanosPerByte = 1_000_000_000 / bytesPerSecond;
    }

    int faults() {
        return faults.get();
    }

    void hangUp() {
        sockets.forEach(this::drop);
    }

    @Override
    public void close() throws IOException {
        server.close();
        hangUp();
    }

    private void accept() throws IOException {
        while (!server.isClosed()) {
            Socket sender = server.accept();
            sockets.add(sender);
            try {
                Socket relay = new Socket(InetAddress.getLoopbackAddress(), relayPort);
                sockets.add(relay);
                sender.setTcpNoDelay(true);
                relay.setTcpNoDelay(true);
                long bytes = allowance.getAsLong();
                boolean stall = stalls;
                background(() -> copy(sender, relay, bytes, stall));
                background(() -> copy(relay, sender, Long.MAX_VALUE, false));
            } catch (IOException noRelay) {
                drop(sender);
            }
        }
    }

    private void copy(Socket from, Socket to, long allowed, boolean stall) throws IOException {
        long left = allowed;
        try {
            byte[] buffer = new byte[16 << 10];
            for (int read = 0;
                    left > 0 && read >= 0;
                    read = from.getInputStream().read(buffer)) {
                int length = (int) Math.min(read, left);
                to.getOutputStream().write(buffer, 0, length);
                LockSupport.parkNanos(length * nanosPerByte);
                left -= length;
                if (left == 0) {
                    faults.incrementAndGet();
                    return;
                }
            }
        } finally {
            if (left > 0 || !stall) {
                drop(from);
                drop(to);
            }
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void background(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // That is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
