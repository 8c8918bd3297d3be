package dev.ringmark.analysis.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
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
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;

/** Writes a trace of any size, with times in nanoseconds after 2023-11-14T22:14:00Z. */
public final class TimedTrace {
    public static final long ORIGIN_NS = 1_700_000_040_000_000_000L;

    private static final UUID ID = new UUID(1, 2);
    private static final int PACKET_BYTES = 1 << 20;

    private final Path directory;
    private final PacketHeaders headers;
    private final TraceMetadata metadata;
    private final OutputStream stream;
    private final ByteArrayOutputStream losses = new ByteArrayOutputStream();
    private final ByteBuffer events = ByteBuffer.allocate(2 * PACKET_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final BitSet typesWithRequests = new BitSet();
    private boolean withRequests;
    private long request;
    private int types;
    private long packets;
    private long packetStartNs;
    private long nowNs;
    private long lost;
    private int thread = 1;
    private String threadName = "main";

    public TimedTrace(Path directory, String service) throws IOException {
        this(directory, service, 42);
    }

    public TimedTrace(Path directory, String service, long pid) throws IOException {
        UUID id = new UUID(1, pid - 40);
        headers = new PacketHeaders(id);
        this.directory = Files.createDirectories(directory);
        metadata = new TraceMetadata(id, new TraceOrigin("i", service, "", "host", pid, ID, ORIGIN_NS));
        stream = Files.newOutputStream(directory.resolve("ring-000"));
    }

    /** From now on, types are defined with request ids. */
    public TimedTrace withRequests() {
        withRequests = true;
        return this;
    }

    /** Takes 0 for none. */
    public TimedTrace in(long requestId) {
        request = requestId;
        return this;
    }

    public EventType define(String name, String format, String... operation) {
        EventType type = new EventType(
                        EventType.idOf(types++),
                        name,
                        format,
                        MarkerFormat.parse(format).fields())
                .withOperation(List.of(operation));
        metadata.declare(recorded(type, RecordedType.NO_THRESHOLD));
        metadata.declareSpans(recorded(type, RecordedType.NO_THRESHOLD));
        return type;
    }

    /** Its spans are written whole. */
    public EventType defineWhole(String name) {
        EventType type = new EventType(EventType.idOf(types++), name, "", List.of());
        metadata.declare(recorded(type, 0));
        metadata.declareSpans(recorded(type, 0));
        return type;
    }

    /** An event of the JVM's: its start, its duration, and then those fields. */
    public EventType defineReported(String name, String format) {
        List<Field> fields = new ArrayList<>(
                List.of(new Field("start", FieldType.Pair.INSTANT), new Field("duration", FieldType.Pair.DURATION)));
        fields.addAll(MarkerFormat.parse(format).fields());
        EventType type = new EventType(EventType.idOf(types++), name, "", fields);
        metadata.declare(RecordedType.plain(type));
        return type;
    }

    /** An instant whose values may be {@link Time}s, arrays of ints and booleans. */
    public EventType defineFields(String name, Field... fields) {
        EventType type = new EventType(EventType.idOf(types++), name, "", List.of(fields));
        metadata.declare(RecordedType.plain(type));
        return type;
    }

    public record Time(long ns) {}

    public TimedTrace reported(EventType type, long startNs, long durationNs, Object... values) {
        header(type.id());
        for (long ns : new long[] {ORIGIN_NS + startNs, durationNs}) {
            events.put((byte) 1).putLong(ns / 1_000_000_000).putInt((int) (ns % 1_000_000_000));
        }
        return values(values);
    }

    public TimedTrace whole(EventType type, long span, long durationNs) {
        return header(SpanPart.WHOLE.eventId(type)).values(span, durationNs, null);
    }

    public static EventCursor open(Path trace) throws TraceException {
        return EventCursor.open(List.of(trace), damage -> {
            throw new AssertionError(damage.message());
        });
    }

    public TimedTrace at(long timeNs) throws IOException {
        // An event stores only 32 bits of its time.
        if (timeNs - nowNs > Integer.MAX_VALUE || events.position() > PACKET_BYTES) {
            endPacket();
            packetStartNs = timeNs;
        }
        nowNs = timeNs;
        return this;
    }

    public TimedTrace on(int id, String name) {
        thread = id;
        threadName = name;
        return this;
    }

    public TimedTrace mark(EventType type, Object... values) {
        return header(type.id()).values(values);
    }

    public TimedTrace begin(EventType type, long span, Object... values) {
        return header(SpanPart.BEGIN.eventId(type)).values(span).values(values);
    }

    public TimedTrace end(EventType type, long span, long durationNs, String failure) {
        return header(SpanPart.END.eventId(type)).values(span, durationNs, failure);
    }

    /** Loses events between the previous loss, or the start, and now. */
    public TimedTrace lose(long count) {
        if (losses.size() == 0) {
            putLoss(0);
        }
        lost += count;
        putLoss(nowNs);
        return this;
    }

    public Path finish() throws IOException {
        endPacket();
        stream.close();
        Files.writeString(directory.resolve("metadata"), metadata.text());
        if (losses.size() > 0) {
            Files.write(directory.resolve("lost-rings_full"), losses.toByteArray());
        }
        return directory;
    }

    static TraceDigest digest(Path trace, Limits limits) throws Exception {
        try (EventCursor cursor = open(trace)) {
            return TraceDigest.of(cursor, limits);
        }
    }

    /** Writes the report beside the trace. */
    static Path report(Path trace, String title, Limits limits) throws Exception {
        Path page = trace.resolveSibling(trace.getFileName() + ".html");
        Report report = new Report(title, "", limits);
        try (EventCursor cursor = EventCursor.open(List.of(trace), report::noteDamage);
                OutputStream out = Files.newOutputStream(page)) {
            report.write(cursor, () -> EventCursor.open(List.of(trace), damage -> {}), out);
        }
        return page;
    }

    private RecordedType recorded(EventType type, long thresholdNs) {
        typesWithRequests.set(type.index(), withRequests);
        return new RecordedType(type, withRequests, false, thresholdNs);
    }

    private void putLoss(long timeNs) {
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.LOSS_PACKET_BYTES);
        Place place = new Place(losses.size() / PacketHeaders.LOSS_PACKET_BYTES, timeNs, timeNs);
        headers.putLossPacket(packet, LossCause.RINGS_FULL, place, lost);
        losses.writeBytes(packet.array());
    }

    private TimedTrace header(int id) {
        events.putShort((short) (id + 1)).putInt((int) nowNs).putInt(thread).put((threadName + "\0").getBytes(UTF_8));
        if (typesWithRequests.get(id / EventType.IDS_PER_TYPE)) {
            events.putLong(0).putLong(request);
        }
        return this;
    }

    private TimedTrace values(Object... values) {
        for (Object value : values) {
            if (value instanceof Long number) {
                events.putLong(number);
            } else if (value instanceof Time time) {
                long ns = ORIGIN_NS + time.ns();
                events.put((byte) 1).putLong(ns / 1_000_000_000).putInt((int) (ns % 1_000_000_000));
            } else if (value instanceof int[] items) {
                events.put((byte) 1).putInt(0).putShort((short) items.length);
                Arrays.stream(items).forEach(events::putInt);
            } else if (value instanceof Boolean flag) {
                events.put((byte) (flag ? 1 : 0));
            } else if (value instanceof Double number) {
                events.putDouble(number);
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

    private void endPacket() throws IOException {
        if (events.position() > 0) {
            ByteBuffer header = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES);
            headers.putEventHeader(header, 0, new Place(packets++, packetStartNs, nowNs), -1, events.position());
            stream.write(header.array());
            stream.write(events.array(), 0, events.position());
            events.clear();
        }
    }
}
