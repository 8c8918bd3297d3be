package dev.ringmark.relay.receive;

import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.consumer.zstd.RawFrames;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.relay.protocol.FramePayload;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.PartKind;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.relay.protocol.RemoteNames;
import dev.ringmark.relay.protocol.SocketWatchdog;
import dev.ringmark.relay.protocol.ZstdCompressor;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Handles the frames of one authenticated sender. */
final class SenderSession implements AutoCloseable {
    /** Each holds a file descriptor. */
    private static final int MAX_TRACES = 256;

    /** Idle senders disconnect before this. */
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(60);

    private static final Compressor ZSTD = new ZstdCompressor();

    private final Acknowledger acknowledger;
    private final FrameChannel wire;
    private final SocketWatchdog watchdog;
    private final Hello hello;
    private final HostQuota host;
    private final RelaySettings settings;
    private final Consumer<String> log;

    private final Map<String, ReceivedTrace> traces = new LinkedHashMap<>();

    private String selected = "";
    private Compressor compressor = RawFrames.INSTANCE;

    /** Takes the plain socket, beneath any TLS. */
    SenderSession(
            Socket socket,
            FrameChannel wire,
            SocketWatchdog watchdog,
            Hello hello,
            HostQuota host,
            RelaySettings settings,
            Consumer<String> log) {
        acknowledger = new Acknowledger(socket, wire, settings.clock());
        this.wire = wire;
        this.watchdog = watchdog;
        this.hello = hello;
        this.host = host;
        this.settings = settings;
        this.log = log;
    }

    /** Returns when the sender disconnects between two frames. */
    void run() throws IOException {
        wire.receiveLargeFrames();
        wire.next().putInt(FrameChannel.VERSION);
        wire.send(FrameType.WELCOME);
        try (acknowledger) {
            receiveAll();
        }
    }

    private void receiveAll() throws IOException {
        while (true) {
            watchdog.allow(IDLE_LIMIT);
            FrameType type = wire.awaitFrame();
            if (type == null) {
                return;
            }
            watchdog.allow(settings.patience());
            handle(type, wire.receive());
        }
    }

    private void ask() throws IOException {
        Set<Path> changed = new HashSet<>();
        Map<String, Integer> wantedChunks = new LinkedHashMap<>();
        for (Map.Entry<String, ReceivedTrace> trace : traces.entrySet()) {
            changed.addAll(trace.getValue().takeUnsynced());
            if (wantedChunks.size() < Acknowledger.MAX_WANTED_CHUNKS) {
                trace.getValue().takeChunkRequest().ifPresent(part -> wantedChunks.put(trace.getKey(), part));
            }
        }
        acknowledger.ask(changed, wantedChunks);
    }

    @Override
    public void close() {
        for (ReceivedTrace trace : traces.values()) {
            try {
                trace.close();
            } catch (IOException e) {
                log.accept("cannot close a trace of " + hello.host() + ": " + PrivateFiles.describe(e));
            }
        }
        if (!traces.isEmpty()) {
            host.trim();
        }
    }

    private void handle(FrameType type, FramePayload payload) throws IOException {
        switch (type) {
            case SYNC -> ask();
            case TRACE -> select(RemoteNames.check("trace", payload.takeText()));
            case METADATA -> trace().metadata.add(payload.takeInt(), payload.takeRest());
            case PART -> part(payload);
            case PACKETS -> trace().append(payload.takeText(), payload.takeRest(), compressor);
            case SEAL -> trace().seal();
            case END -> end(payload.takeText());
            case HELLO, WELCOME, REFUSED, ACK -> throw new ProtocolException("a sender may not send " + type + " here");
        }
    }

    private void part(FramePayload payload) throws IOException {
        trace().part(payload.takeInt(), PartKind.of(payload.takeByte()), payload.hasMore() && payload.takeByte() != 0);
        boolean isSenderBehind = payload.hasMore() && payload.takeByte() != 0;
        compressor = settings.limits().compresses() && !isSenderBehind ? ZSTD : RawFrames.INSTANCE;
    }

    private void select(String name) throws IOException {
        if (!traces.containsKey(name)) {
            if (traces.size() >= MAX_TRACES) {
                throw new RefusedException(
                        "a recording may have at most " + MAX_TRACES + " unfinished traces on one host");
            }
            Path path = host.path.resolve(hello.recording()).resolve(name);
            boolean known = Files.exists(path);
            traces.put(name, ReceivedTrace.open(path, hello.family(), host, settings.clock()));
            if (traces.size() == 1) {
                host.follow(hello);
            }
            if (!known) {
                log.accept("receiving " + path);
            }
        }
        selected = name;
    }

    private void end(String summary) throws IOException {
        try (ReceivedTrace trace = trace()) {
            traces.remove(selected);
            log.accept("finished: " + trace.end(summary));
        }
        host.trim();
    }

    private ReceivedTrace trace() throws ProtocolException {
        ReceivedTrace trace = traces.get(selected);
        if (trace == null) {
            throw new ProtocolException("a frame came before its TRACE");
        }
        return trace;
    }
}
