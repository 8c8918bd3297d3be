package dev.ringmark.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanPart;
import dev.ringmark.format.TextLayout;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Writes a trace of shop[42] whose events are 1 ns apart from 2023-11-14T22:14:00Z on. */
public final class MarkerTrace {
    public interface Output {
        void write(EventCursor cursor, OutputStream out) throws Exception;
    }

    /** Comes before the values of a type with stack traces. */
    record Stack(String frames) {}

    private static final UUID ID = new UUID(1, 2);

    private final Path directory;
    private final PacketHeaders headers = new PacketHeaders(ID);
    private final TraceMetadata metadata =
            new TraceMetadata(ID, new TraceOrigin("i", "shop", "", "host", 42, ID, 1_700_000_040_000_000_000L));
    private final ByteBuffer events = ByteBuffer.allocate(4 << 20).order(ByteOrder.LITTLE_ENDIAN);
    private int types;
    private int timeNs;

    public MarkerTrace(Path directory) {
        this.directory = directory;
    }

    public MarkerTrace define(String name, String format) {
        return define(name, format, format);
    }

    /** Defines a type whose format need not fit its fields. */
    MarkerTrace define(String name, String format, String fields) {
        metadata.declare(RecordedType.plain(new EventType(
                EventType.idOf(types++),
                name,
                format,
                MarkerFormat.parse(fields).fields())));
        return this;
    }

    MarkerTrace defineWithStack(String name, String format) {
        EventType type = new EventType(
                EventType.idOf(types++),
                name,
                format,
                MarkerFormat.parse(format).fields());
        metadata.declare(new RecordedType(type, false, true, RecordedType.NO_THRESHOLD));
        return this;
    }

    /** Defines a type without fields that has spans. */
    public MarkerTrace defineSpans(String name, long thresholdNs) {
        RecordedType type = new RecordedType(
                new EventType(EventType.idOf(types++), name, "", List.of()), false, false, thresholdNs);
        metadata.declare(type);
        metadata.declareSpans(type);
        return this;
    }

    /** Adds a part of a span of the type that was defined last. */
    public MarkerTrace span(SpanPart part, Object... values) {
        return add(part.eventId(new EventType(EventType.idOf(types - 1), "any", "", List.of())), 1, null, values);
    }

    /** Adds an event of the type that was defined last. Each value is stored in the size of its Java type. */
    public MarkerTrace event(int thread, String threadName, Object... values) {
        return add(EventType.idOf(types - 1), thread, threadName, values);
    }

    private MarkerTrace add(int id, int thread, String threadName, Object... values) {
        events.putShort((short) (id + (threadName == null ? 0 : 1)))
                .putInt(timeNs++)
                .putInt(thread);
        if (threadName != null) {
            events.put((threadName + "\0").getBytes(UTF_8));
        }
        for (Object value : values) {
            put(value);
        }
        return this;
    }

    /** Loses events between the start of the trace and the previous event. */
    public MarkerTrace lose(LossCause cause, long count) throws Exception {
        ByteBuffer packets = ByteBuffer.allocate(2 * PacketHeaders.LOSS_PACKET_BYTES);
        headers.putLossPacket(packets, cause, new Place(0, 0, 0), 0);
        headers.putLossPacket(packets, cause, new Place(1, 0, timeNs++), count);
        Files.write(directory.resolve("lost-" + cause.label()), packets.array());
        return this;
    }

    public String render(Output output) throws Exception {
        Files.writeString(directory.resolve("metadata"), metadata.text());
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + events.position());
        headers.putEventHeader(packet, 0, new Place(0, 0, timeNs), -1, events.position());
        Files.write(
                directory.resolve("ring-000"),
                packet.put(events.array(), 0, events.position()).array());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (EventCursor cursor = EventCursor.open(List.of(directory), damage -> {
            throw new AssertionError(damage.message());
        })) {
            output.write(cursor, out);
        }
        return out.toString(UTF_8);
    }

    private void put(Object value) {
        if (value instanceof Stack stack) {
            events.put((stack.frames() + "\0").getBytes(UTF_8));
        } else if (value instanceof Long number) {
            events.putLong(number);
        } else if (value instanceof Integer number) {
            events.putInt(number);
        } else if (value instanceof Double number) {
            events.putDouble(number);
        } else if (value instanceof Float number) {
            events.putFloat(number);
        } else if (value instanceof Boolean flag) {
            events.put((byte) (flag ? 1 : 0));
        } else {
            byte[] text = value instanceof byte[] raw
                    ? raw
                    : value == null ? TextLayout.nullBytes() : value.toString().getBytes(UTF_8);
            events.putShort((short) text.length).put(text);
        }
    }
}
