package dev.ringmark.relay.receive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.relay.protocol.FramePayload;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.PartKind;
import dev.ringmark.relay.protocol.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Speaks the protocol frame by frame, rightly or not. */
final class RawSender implements AutoCloseable {
    static final int PACKET_BYTES = 1000;

    private static final UUID TRACE = new UUID(1, 2);

    final Socket socket;
    final FrameChannel wire;

    RawSender(Relay relay) throws IOException {
        this(relay, UnaryOperator.identity());
    }

    RawSender(Relay relay, UnaryOperator<OutputStream> link) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), relay.address().port());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
        wire = new FrameChannel(socket.getInputStream(), link.apply(socket.getOutputStream()));
    }

    static Hello hello(String spool, String host, String recording) {
        return new Hello(spool, host, recording, "named " + recording, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    static ByteBuffer packets(long first, int count) {
        ByteBuffer packets = ByteBuffer.allocate(count * PACKET_BYTES);
        for (int i = 0; i < count; i++) {
            new PacketHeaders(TRACE)
                    .putEventHeader(
                            packets.position(i * PACKET_BYTES),
                            0,
                            new PacketHeaders.Place(first + i, 0, 0),
                            0,
                            PACKET_BYTES - PacketHeaders.EVENT_HEADER_BYTES);
        }
        return packets.clear();
    }

    RawSender greet(Hello hello) throws IOException {
        return greet(hello, "");
    }

    RawSender greet(Hello hello, String token) throws IOException {
        hello.writeTo(wire.next(), token);
        wire.send(FrameType.HELLO);
        expect(FrameType.WELCOME);
        wire.sendLargeFrames(false);
        return this;
    }

    RawSender trace(String name) throws IOException {
        wire.next().putText(name);
        wire.send(FrameType.TRACE);
        return this;
    }

    /** As release 1.0.0 sends it. */
    RawSender part(int number, PartKind kind) throws IOException {
        beginPart(number, kind);
        wire.send(FrameType.PART);
        return this;
    }

    RawSender partWithoutStateDump(int number) throws IOException {
        beginPart(number, PartKind.SAME_CHUNK).putByte(1);
        wire.send(FrameType.PART);
        return this;
    }

    /** Syncs, and returns the part of each trace at which the relay wants a new chunk. */
    Map<String, Integer> wantedChunks() throws IOException {
        wire.next();
        wire.send(FrameType.SYNC);
        assertThat(wire.awaitFrame()).isEqualTo(FrameType.ACK);
        FramePayload ack = wire.receive();
        assertThat(ack.takeLong()).isPositive();
        Map<String, Integer> wanted = new HashMap<>();
        for (int left = ack.takeByte(); left > 0; left--) {
            wanted.put(ack.takeText(), ack.takeInt());
        }
        return wanted;
    }

    private FramePayload beginPart(int number, PartKind kind) throws IOException {
        byte[] metadata = (TraceMetadata.SIGNATURE + number).getBytes(UTF_8);
        send(FrameType.METADATA, wire.next().putInt(metadata.length), ByteBuffer.wrap(metadata));
        return wire.next().putInt(number).putByte(kind.code);
    }

    RawSender stream(String name, ByteBuffer packets) throws IOException {
        send(FrameType.PACKETS, wire.next().putText(name), packets);
        return this;
    }

    RawSender seal() throws IOException {
        wire.next();
        wire.send(FrameType.SEAL);
        return this;
    }

    /** Throws with the relay's reason if it refuses. */
    RawSender sync() throws IOException {
        wire.next();
        wire.send(FrameType.SYNC);
        expect(FrameType.ACK);
        return this;
    }

    void expect(FrameType expected) throws IOException {
        FrameType type = wire.awaitFrame();
        if (type == null) {
            throw new EOFException("hung up");
        }
        FramePayload payload = wire.receive();
        if (type == FrameType.REFUSED) {
            throw payload.takeByte() == 1
                    ? new RefusedException(payload.takeText())
                    : new IOException(payload.takeText());
        }
        assertThat(type).isEqualTo(expected);
    }

    @Override
    public void close() throws IOException {
        wire.close();
        socket.close();
    }

    private void send(FrameType type, FramePayload payload, ByteBuffer rest) throws IOException {
        int length = rest.remaining();
        payload.room().put(rest);
        payload.filled(length);
        wire.send(type);
    }
}
