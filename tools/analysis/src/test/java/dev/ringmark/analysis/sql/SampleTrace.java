package dev.ringmark.analysis.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanPart;
import dev.ringmark.format.SpanResult;
import dev.ringmark.format.TextLayout;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/** Writes a trace of shop[42], with times in nanoseconds after {@link #ORIGIN_NS}, which must not go back. */
public final class SampleTrace {
    /** 2023-11-14T22:14:00Z. */
    public static final long ORIGIN_NS = 1_700_000_040_000_000_000L;

    private final Path directory;
    private final PacketHeaders headers;
    private final TraceMetadata metadata;
    private ByteBuffer events = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    private int types;
    private int lastNs;

    public SampleTrace(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
        UUID id = UUID.nameUUIDFromBytes(directory.toString().getBytes(UTF_8));
        headers = new PacketHeaders(id);
        metadata = new TraceMetadata(id, new TraceOrigin(id.toString(), "shop", "", "host", 42, id, ORIGIN_NS));
    }

    /** Another tracer's trace of one event named {@code e}, at 5 ns. Its types u8, s8 and u64 are declared. */
    public static Path foreign(Path directory, String context, String fields, String hex) throws IOException {
        Files.writeString(Files.createDirectories(directory).resolve("metadata"), """
                /* CTF 1.8 */
                typealias integer { size = 8; align = 8; signed = false; } := u8;
                typealias integer { size = 8; align = 8; signed = true; } := s8;
                typealias integer { size = 64; align = 8; signed = false; } := u64;
                trace { major = 1; minor = 8; byte_order = le; };
                clock { name = c; freq = 1000000000; };
                stream {
                    packet.context := struct { u64 packet_size; u64 content_size; };
                    event.header := struct { integer { size = 8; align = 8; map = clock.c.value; } timestamp; };
                };
                event { name = "e"; context := struct { %s }; fields := struct { %s }; };
                """.formatted(context, fields));
        byte[] values = HexFormat.of().parseHex(hex.replace(" ", ""));
        ByteBuffer packet = ByteBuffer.allocate(17 + values.length).order(ByteOrder.LITTLE_ENDIAN);
        packet.putLong(8L * packet.capacity()).putLong(8L * packet.capacity());
        Files.write(
                directory.resolve("stream"), packet.put((byte) 5).put(values).array());
        return directory;
    }

    /** Fails at any damage. */
    public static EventCursor open(Path directory) throws Exception {
        return EventCursor.open(List.of(directory), damage -> {
            throw new AssertionError(damage.message());
        });
    }

    public EventType define(String name, String format) {
        EventType type = newType(name, format);
        metadata.declare(RecordedType.plain(type));
        return type;
    }

    /** With a threshold its spans are whole. */
    public EventType defineSpans(String name, String format, boolean threshold) {
        return defineSpans(name, format, "", threshold, Map.of());
    }

    /** An integer of the result is given as an {@link OptionalLong}. */
    public EventType defineSpans(
            String name,
            String format,
            String resultFormat,
            boolean threshold,
            Map<String, String> units,
            String... operation) {
        EventType plain = newType(name, format);
        SpanResult result =
                SpanResult.of(resultFormat, MarkerFormat.parse(resultFormat).fields(), plain.fields());
        EventType whole = new EventType(plain.id(), name, format, plain.fields(), plain.level(), "", result);
        RecordedType type = new RecordedType(
                whole.withUnits(units).withOperation(List.of(operation)),
                false,
                false,
                threshold ? 1 : RecordedType.NO_THRESHOLD);
        metadata.declare(type);
        metadata.declareSpans(type);
        return type.type();
    }

    /** Each value is stored in the size of its Java type. Thread 1 is named {@code t1}, and so on. */
    public SampleTrace event(EventType type, int timeNs, int thread, Object... values) {
        return add(type.id(), timeNs, thread, values);
    }

    /** The values start with the id, and for an end or a whole span go on with the duration and the failure. */
    public SampleTrace span(EventType type, SpanPart part, int timeNs, int thread, Object... values) {
        return add(part.eventId(type), timeNs, thread, values);
    }

    public SampleTrace lose(int timeNs, long count) throws IOException {
        ByteBuffer packets = ByteBuffer.allocate(2 * PacketHeaders.LOSS_PACKET_BYTES);
        headers.putLossPacket(packets, LossCause.RINGS_FULL, new Place(0, 0, 0), 0);
        headers.putLossPacket(packets, LossCause.RINGS_FULL, new Place(1, 0, timeNs), count);
        Files.write(directory.resolve("lost-rings_full"), packets.array());
        return this;
    }

    public Path write() throws IOException {
        Files.writeString(directory.resolve("metadata"), metadata.text());
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + events.position());
        headers.putEventHeader(packet, 0, new Place(0, 0, lastNs), -1, events.position());
        Files.write(
                directory.resolve("ring-000"),
                packet.put(events.array(), 0, events.position()).array());
        return directory;
    }

    private EventType newType(String name, String format) {
        return new EventType(
                EventType.idOf(types++),
                name,
                format,
                MarkerFormat.parse(format).fields());
    }

    private SampleTrace add(int id, int timeNs, int thread, Object... values) {
        if (events.remaining() < 1 << 14) {
            events = ByteBuffer.allocate(2 * events.capacity())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(events.flip());
        }
        lastNs = timeNs;
        events.putShort((short) (id + 1)).putInt(timeNs).putInt(thread).put(("t" + thread + "\0").getBytes(UTF_8));
        for (Object value : values) {
            if (value instanceof Long number) {
                events.putLong(number);
            } else if (value instanceof OptionalLong box) {
                events.put((byte) (box.isPresent() ? 1 : 0));
                box.ifPresent(events::putLong);
            } else if (value instanceof Double number) {
                events.putDouble(number);
            } else if (value instanceof Boolean flag) {
                events.put((byte) (flag ? 1 : 0));
            } else {
                byte[] text = value instanceof byte[] raw
                        ? raw
                        : value == null
                                ? TextLayout.nullBytes()
                                : value.toString().getBytes(UTF_8);
                events.putShort((short) text.length).put(text);
            }
        }
        return this;
    }
}
