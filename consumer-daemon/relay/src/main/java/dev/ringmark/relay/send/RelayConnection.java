package dev.ringmark.relay.send;

import dev.ringmark.relay.protocol.Address;
import dev.ringmark.relay.protocol.Credentials;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.relay.protocol.FramePayload;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.relay.protocol.SocketWatchdog;
import dev.ringmark.relay.protocol.Tls;
import dev.ringmark.ring.SuspendAwareClock;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One connection to a relay, which knows what has been acknowledged. After any failure it can only be closed. */
final class RelayConnection implements AutoCloseable {
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(3);
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(30);
    private static final Duration REASON_LIMIT = Duration.ofSeconds(1);
    private static final int CLOCK_PROBES = 16;
    /** Unanswered SYNC frames: enough to keep sending while the relay does an fsync. */
    private static final int MAX_PENDING_SYNCS = 16;

    private static final int SYNC_BYTES = 512 << 10;

    /** Something to do once the relay has written what was sent before. */
    interface Release {
        void run() throws IOException;
    }

    /** Told when the relay wants the trace of that name to end the chunk that has that part. */
    interface ChunkListener {
        void wanted(String trace, int part) throws IOException;
    }

    private record PendingSync(long askedNs, long bytes, List<Release> releases) {}

    private final SocketWatchdog watchdog;
    private final FrameChannel wire;
    private final Deque<PendingSync> pendingSyncs = new ArrayDeque<>();
    private List<Release> releases = new ArrayList<>();
    private long unsyncedBytes;
    private final AtomicLong acknowledgedBytes = new AtomicLong();
    private final SuspendAwareClock localClock = new SuspendAwareClock();
    private @Nullable RelayClock clock;
    private String selected = "";
    private ChunkListener chunkListener = (trace, part) -> {};

    private RelayConnection(SocketWatchdog watchdog, Socket socket) throws IOException {
        this.watchdog = watchdog;
        wire = new FrameChannel(new BufferedInputStream(socket.getInputStream()), socket.getOutputStream());
    }

    /**
     * Connects, and waits for {@code WELCOME}.
     *
     * @param opened given a way to abort the connection from another thread
     */
    static RelayConnection open(SpoolSettings settings, Consumer<SocketWatchdog> opened) throws IOException {
        LinkSettings link = settings.link();
        InetSocketAddress address = link.relay().resolve();
        List<String> tokens = link.credentials().tokens();
        Tls tls = tlsFor(link, address, !tokens.isEmpty());
        Socket socket = new Socket();
        SocketWatchdog watchdog = new SocketWatchdog(socket);
        try {
            opened.accept(watchdog);
            socket.setTcpNoDelay(true);
            socket.connect(address, (int) CONNECT_LIMIT.toMillis());
            watchdog.allow(ANSWER_LIMIT);
            RelayConnection connection =
                    new RelayConnection(watchdog, tls == null ? socket : secure(tls, socket, link.relay()));
            connection.greet(settings, tokens.isEmpty() ? "" : tokens.get(0));
            return connection;
        } catch (IOException e) {
            watchdog.close();
            throw watchdog.explain(e);
        }
    }

    void listen(ChunkListener listener) {
        chunkListener = listener;
    }

    RelayClock clock() {
        return Objects.requireNonNull(clock);
    }

    FramePayload next() {
        return wire.next();
    }

    /** The frames that follow are about that trace. */
    void select(String trace) throws IOException {
        if (!trace.equals(selected)) {
            next().putText(trace);
            send(FrameType.TRACE, 0);
            selected = trace;
        }
    }

    /** Sends what was put in {@link #next}, which is roughly that many bytes. */
    void send(FrameType type, int bytes) throws IOException {
        write(type);
        unsyncedBytes += bytes + 1;
        if (type == FrameType.END) {
            selected = "";
        }
        if (unsyncedBytes >= SYNC_BYTES) {
            sync(MAX_PENDING_SYNCS);
        }
    }

    /** Safe to call from any thread. */
    long acknowledgedBytes() {
        return acknowledgedBytes.get();
    }

    void afterAcknowledgement(Release release) {
        releases.add(release);
    }

    /** Waits until everything is acknowledged, and returns whether anything was pending. */
    boolean awaitAcks() throws IOException {
        boolean any = unsyncedBytes > 0 || !releases.isEmpty() || !pendingSyncs.isEmpty();
        if (any) {
            sync(0);
        }
        return any;
    }

    /** Measures the clock with empty round trips, since one that queues behind packets says little about it. */
    void probeClock(int times) throws IOException {
        for (int probe = 0; probe < times; probe++) {
            sync(0);
        }
    }

    @Override
    public void close() {
        watchdog.close();
        wire.close();
    }

    /** Decided by the address that the name resolves to now, so that a DNS change cannot remove the protection. */
    private static @Nullable Tls tlsFor(LinkSettings link, InetSocketAddress address, boolean hasToken)
            throws RefusedException {
        Credentials credentials = link.credentials();
        boolean required = !address.getAddress().isLoopbackAddress() && !credentials.insecure();
        if (required && !hasToken && credentials.certificate() == null) {
            throw new RefusedException("off loopback a sender needs a token (--token-file, or "
                    + Credentials.TOKEN_VARIABLE + ") or a certificate (--tls-cert); --insecure waives that and TLS");
        }
        return required || credentials.hasTlsFiles() ? new Tls(credentials) : null;
    }

    private static Socket secure(Tls tls, Socket socket, Address relay) throws IOException {
        try {
            return tls.connect(socket, relay);
        } catch (SSLException e) {
            Throwable cause = e;
            boolean certificate = false;
            for (; cause.getCause() != null; cause = cause.getCause()) {
                certificate |= cause.getCause() instanceof GeneralSecurityException;
            }
            if (certificate) {
                throw new RefusedException(
                        "its certificate is not accepted: " + cause.getMessage() + "; it must name " + relay.host()
                                + ", and go back to an authority of the JDK's or in --tls-ca",
                        e);
            } else if (String.valueOf(e.getMessage()).contains("unrecognized SSL message")) {
                throw new RefusedException(
                        "it does not speak TLS; give the relay --tls-cert, or do without by --insecure and no --tls option",
                        e);
            }
            throw e;
        }
    }

    private void greet(SpoolSettings settings, String token) throws IOException {
        settings.hello().writeTo(next(), token);
        write(FrameType.HELLO);
        int version = receive(FrameType.WELCOME).takeInt();
        if (version != FrameChannel.VERSION) {
            throw new RefusedException("it speaks version " + version + " of the protocol, and this sender version "
                    + FrameChannel.VERSION);
        }
        probeClock(CLOCK_PROBES);
        wire.sendLargeFrames(settings.link().compress());
    }

    private void sync(int maxPending) throws IOException {
        next();
        pendingSyncs.add(new PendingSync(localClock.nowNs(), unsyncedBytes, releases));
        releases = new ArrayList<>();
        unsyncedBytes = 0;
        write(FrameType.SYNC);
        while (pendingSyncs.size() > maxPending) {
            FramePayload ack = receive(FrameType.ACK);
            long relayNs = ack.takeLong();
            PendingSync pending = pendingSyncs.remove();
            acknowledgedBytes.addAndGet(pending.bytes());
            RelayClock reading = RelayClock.of(localClock, pending.askedNs(), relayNs, localClock.nowNs());
            clock = clock == null ? reading : clock.betterOf(reading);
            for (int wanted = ack.hasMore() ? ack.takeByte() : 0; wanted > 0; wanted--) {
                chunkListener.wanted(ack.takeText(), ack.takeInt());
            }
            for (Release release : pending.releases()) {
                release.run();
            }
        }
    }

    private void write(FrameType type) throws IOException {
        try {
            watchdog.allow(ANSWER_LIMIT);
            wire.send(type);
            watchdog.rest();
        } catch (IOException e) {
            throw reasonFor(watchdog.explain(e));
        }
    }

    /** A relay that disconnects has usually sent the reason first. */
    private IOException reasonFor(IOException failure) {
        watchdog.allow(REASON_LIMIT);
        try {
            for (FrameType type = wire.awaitFrame(); type != null; type = wire.awaitFrame()) {
                FramePayload payload = wire.receive();
                if (type == FrameType.REFUSED) {
                    return refusal(payload);
                }
            }
        } catch (IOException alsoBroken) {
            failure.addSuppressed(alsoBroken);
        }
        return failure;
    }

    private FramePayload receive(FrameType expected) throws IOException {
        try {
            watchdog.allow(ANSWER_LIMIT);
            FrameType type = wire.awaitFrame();
            if (type == null) {
                throw new EOFException("it closed the connection");
            }
            FramePayload payload = wire.receive();
            watchdog.rest();
            if (type == FrameType.REFUSED) {
                throw refusal(payload);
            } else if (type != expected) {
                throw new ProtocolException("it sent " + type + " in place of " + expected);
            }
            return payload;
        } catch (IOException e) {
            throw watchdog.explain(e);
        }
    }

    private static IOException refusal(FramePayload payload) throws ProtocolException {
        boolean lasting = payload.takeByte() != 0;
        String reason = "it refuses: " + payload.takeText();
        return lasting ? new RefusedException(reason) : new IOException(reason);
    }
}
