package dev.ringmark.relay.receive;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.Address;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.relay.protocol.SocketWatchdog;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Receives traces from many hosts. Each connection has a thread, so a slow one holds up no other. */
public final class Relay implements AutoCloseable {
    private static final int BACKLOG = 1024;
    private static final Duration FAREWELL = Duration.ofSeconds(2);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);
    private static final long TRIM_PERIOD_NS = TimeUnit.SECONDS.toNanos(30);
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final RelaySettings settings;
    private final Consumer<String> log;
    private final FailureLog failures;
    private final SenderAuthenticator authenticator;
    private final ConnectionLimits limits;
    private final ServerSocket server;
    private final HostQuotas hosts;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Thread trimmer = BackgroundThreads.createRestarting("ringmark-retention", this::trim);

    private Relay(RelaySettings settings, Consumer<String> log) throws IOException {
        this.settings = settings;
        this.log = log;
        failures = new FailureLog(log);
        InetSocketAddress address = settings.address().resolve();
        authenticator = new SenderAuthenticator(settings.credentials(), address, log);
        hosts = new HostQuotas(settings, authenticator::knows, log);
        limits = new ConnectionLimits(settings.maxConnections());
        server = new ServerSocket();
        try {
            server.bind(address, BACKLOG);
        } catch (IOException e) {
            server.close();
            throw new IOException("cannot listen on " + settings.address() + ": " + e.getMessage(), e);
        }
    }

    /**
     * Repairs what a killed relay left, and begins to listen.
     *
     * @param log given each line, on any thread
     * @throws IllegalArgumentException if the settings would leave it unprotected
     */
    public static Relay start(RelaySettings settings, Consumer<String> log) throws IOException {
        Relay relay = new Relay(settings, log);
        try {
            OutputDirectory.prepare(settings.output());
            relay.hosts.load();
        } catch (IOException e) {
            relay.close();
            throw e;
        }
        relay.trimmer.start();
        relay.spawn("ringmark-accept", relay::accept);
        log.accept("relay ready on " + relay.address() + ", writing to " + settings.output() + "; "
                + relay.authenticator.describe());
        return relay;
    }

    /** With the port that it got, if it asked for 0. */
    public Address address() {
        return new Address(settings.address().host(), server.getLocalPort());
    }

    /** Closes all connections. Senders send what was not acknowledged again to the next relay. */
    @Override
    public void close() throws IOException {
        server.close();
        LockSupport.unpark(trimmer);
        long startNs = System.nanoTime();
        while (!threads.isEmpty() && System.nanoTime() - startNs < CLOSE_WAIT.toNanos()) {
            limits.closeAll();
            BackgroundThreads.pause(RETRY_NS / 10);
        }
    }

    private void spawn(String name, Runnable work) {
        Thread thread = BackgroundThreads.create(name, () -> {
            try {
                work.run();
            } finally {
                threads.remove(Thread.currentThread());
            }
        });
        threads.add(thread);
        thread.start();
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                Socket socket = server.accept();
                SocketWatchdog watchdog = new SocketWatchdog(socket);
                watchdog.allow(settings.patience());
                limits.arrive(watchdog);
                spawn("ringmark-receive", () -> serve(socket, watchdog));
            } catch (IOException | OutOfMemoryError e) {
                if (!server.isClosed()) {
                    failures.report("cannot take a connection: " + PrivateFiles.describe(e));
                    BackgroundThreads.pause(RETRY_NS);
                }
            }
        }
    }

    private void serve(Socket socket, SocketWatchdog watchdog) {
        String peer = socket.getInetAddress().getHostAddress();
        SenderAuthenticator.Entrance entrance = null;
        try {
            socket.setTcpNoDelay(true);
            entrance = authenticator.enter(socket);
            if (entrance != null) {
                SenderAuthenticator.Admission admission = authenticator.identify(entrance);
                Hello hello = admission.hello();
                peer = hello.host() + " (" + peer + ")";
                limits.admit(watchdog, hello);
                HostQuota host = hosts.enter(hello.host(), admission.owner());
                try (SenderSession session =
                        new SenderSession(socket, entrance.wire(), watchdog, hello, host, settings, log)) {
                    session.run();
                } finally {
                    hosts.leave(hello.host(), admission.owner());
                }
            }
        } catch (IOException | RuntimeException e) {
            IOException failure = e instanceof IOException io ? watchdog.explain(io) : new IOException(e.toString(), e);
            if (!server.isClosed()) {
                failures.report(peer + ": " + PrivateFiles.describe(failure));
            }
            if (entrance != null) {
                refuse(entrance, watchdog, failure);
            }
        } finally {
            limits.leave(watchdog);
            watchdog.close();
            if (entrance != null) {
                entrance.wire().close();
            }
        }
    }

    /** Keeps reading briefly, since closing with unread bytes resets the connection and could discard the reason. */
    private static void refuse(SenderAuthenticator.Entrance entrance, SocketWatchdog watchdog, IOException reason) {
        try {
            watchdog.allow(FAREWELL);
            entrance.wire()
                    .next()
                    .putByte(reason instanceof RefusedException || reason instanceof ProtocolException ? 1 : 0)
                    .putText(PrivateFiles.describe(reason));
            entrance.wire().send(FrameType.REFUSED);
            entrance.socket().shutdownOutput();
            entrance.socket().getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException gone) {
            // The reason is in the log.
        }
    }

    private void trim() {
        long periodNs =
                Math.min(TRIM_PERIOD_NS, Math.max(RETRY_NS, settings.limits().maxAgeNs() / 8));
        while (!server.isClosed()) {
            hosts.trim();
            BackgroundThreads.pause(periodNs);
        }
    }
}
