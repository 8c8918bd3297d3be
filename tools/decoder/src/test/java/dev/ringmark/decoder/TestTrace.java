package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes a Ringmark trace whose clock starts in 1970. Event type i is named "e" + i and has the i-th format. */
final class TestTrace {
    final Path directory;
    private final UUID id;
    private final UUID recordingId;
    private final long offsetNs;
    private final PacketHeaders headers;

    TestTrace(Path directory, String... formats) throws IOException {
        this(directory, directory.getFileName(), directory.getFileName(), 0, formats);
    }

    private TestTrace(Path directory, Path identity, Path recording, long offsetNs, String... formats)
            throws IOException {
        this.offsetNs = offsetNs;
        recordingId = UUID.nameUUIDFromBytes(recording.toString().getBytes(UTF_8));
        this.directory = Files.createDirectories(directory);
        id = UUID.nameUUIDFromBytes(identity.toString().getBytes(UTF_8));
        headers = new PacketHeaders(id);
        TraceMetadata metadata = newMetadata();
        for (int i = 0; i < formats.length; i++) {
            metadata.declare(RecordedType.plain(new EventType(
                    EventType.idOf(i),
                    "e" + i,
                    formats[i],
                    MarkerFormat.parse(formats[i]).fields())));
        }
        Files.writeString(directory.resolve("metadata"), metadata.text());
    }

    /** One of the traces that share the recording's uuid. For a chunk that exists, it replaces the metadata. */
    static TestTrace chunk(Path recording, int number, String... formats) throws IOException {
        return new TestTrace(recording.resolve("chunk-%06d".formatted(number)), recording, recording, 0, formats);
    }

    /** One with a uuid of its own, and one event type with one number. */
    static TestTrace snapshot(Path recording, int number, long offsetNs) throws IOException {
        Path directory = recording.resolve("snapshot-%06d".formatted(number));
        return new TestTrace(directory, directory, recording, offsetNs, "v %ld");
    }

    /** Copies a directory with all below it. */
    static Path copy(Path from, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        try (Stream<Path> all = Files.walk(from)) {
            for (Path path : all.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
        return to;
    }

    /** Takes out what release 1.0.0 did not state. */
    void forgetRecording() throws IOException {
        editMetadata(TraceMetadata.RECORDING_KEY, "unknown");
    }

    /** A loss as a consumer writes it: the total before it at one time, and then a packet with a loss event. */
    void firstLoss(LossCause cause, long fromNs, long toNs, long events) throws IOException {
        lossTotal(cause, fromNs, 0);
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.LOSS_PACKET_BYTES + PacketHeaders.LOSS_EVENT_BYTES);
        headers.putLossPacket(packet, cause, new Place(1, fromNs + 1, toNs), events, events);
        append("lost-" + cause.label(), packet.array());
    }

    static void delete(Path trace) throws IOException {
        Files.delete(trace.resolve("metadata"));
        try (Stream<Path> streams = Files.list(trace)) {
            for (Path stream : streams.toList()) {
                Files.delete(stream);
            }
        }
        Files.delete(trace);
    }

    /** Replaces the declared types by this one, with its spans. */
    TestTrace declaring(RecordedType type) throws IOException {
        TraceMetadata metadata = newMetadata();
        metadata.declare(type);
        metadata.declareSpans(type);
        Files.writeString(directory.resolve("metadata"), metadata.text());
        return this;
    }

    private TraceMetadata newMetadata() {
        return new TraceMetadata(
                id, recordingId, new TraceOrigin(recordingId.toString(), "shop", "", "host", 1, id, offsetNs));
    }

    Packet packet(long beginNs) {
        return new Packet(beginNs);
    }

    /** A packet with one event of type 0 for each time, whose one field is that time. */
    byte[] packetAt(long... timesNs) {
        Packet packet = packet(timesNs[0]);
        for (long timeNs : timesNs) {
            packet.event(0, timeNs, 1, null, fields -> fields.putLong(timeNs));
        }
        return packet.bytes();
    }

    /** The same, with that number in its stream. */
    byte[] numberedPacketAt(long sequence, long... timesNs) {
        return ByteBuffer.wrap(packetAt(timesNs))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(64, sequence)
                .array();
    }

    Path append(String stream, byte[]... parts) throws IOException {
        for (byte[] part : parts) {
            Files.write(directory.resolve(stream), part, CREATE, APPEND);
        }
        return directory.resolve(stream);
    }

    void lossTotal(LossCause cause, long timeNs, long lostSoFar) throws IOException {
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.LOSS_PACKET_BYTES);
        headers.putLossPacket(packet, cause, new Place(0, timeNs, timeNs), lostSoFar);
        append("lost-" + cause.label(), packet.array());
    }

    void editMetadata(String from, String to) throws IOException {
        Path file = directory.resolve("metadata");
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    static ByteBuffer putText(ByteBuffer fields, byte[] text) {
        return fields.putShort((short) text.length).put(text);
    }

    final class Packet {
        private final ByteBuffer events = ByteBuffer.allocate(1 << 18).order(ByteOrder.LITTLE_ENDIAN);
        private final long beginNs;
        private long lastNs;

        Packet(long beginNs) {
            this.beginNs = beginNs;
            lastNs = beginNs;
        }

        Packet event(int type, long timeNs, int thread, String threadName, Consumer<ByteBuffer> fields) {
            return eventWithId(EventType.idOf(type), timeNs, thread, threadName, fields);
        }

        Packet eventWithId(int evenId, long timeNs, int thread, String threadName, Consumer<ByteBuffer> fields) {
            int id = evenId + (threadName == null ? 0 : EventLayout.WITH_THREAD_NAME);
            if (timeNs - lastNs < 1L << EventLayout.COMPACT_TIME_BITS) {
                events.putShort((short) id).putInt((int) timeNs);
            } else {
                events.putShort((short) EventLayout.EXTENDED).putInt(id).putLong(timeNs);
            }
            lastNs = timeNs;
            events.putInt(thread);
            if (threadName != null) {
                events.put(threadName.getBytes(UTF_8)).put((byte) 0);
            }
            fields.accept(events);
            return this;
        }

        byte[] bytes() {
            return bytes(0, 0);
        }

        byte[] bytes(int ring, long sequence) {
            ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + events.position());
            headers.putEventHeader(packet, ring, new Place(sequence, beginNs, lastNs), -1, events.position());
            return packet.put(Arrays.copyOf(events.array(), events.position())).array();
        }
    }
}
