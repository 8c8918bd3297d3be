package dev.ringmark.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.EventLayout;
import dev.ringmark.format.EventType;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Any format string is refused with a message, or gives metadata that can be read and an event that can be printed. */
public final class FormatFuzzer {
    private static final UUID ID = new UUID(1, 2);

    private FormatFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException, TraceException {
        String text = new String(input, UTF_8);
        EventType type;
        try {
            type = new EventType(0, "event", text, MarkerFormat.parse(text).fields());
        } catch (IllegalArgumentException refused) {
            // A subclass, such as NumberFormatException, would be an accident.
            if (!refused.getClass().equals(IllegalArgumentException.class)) {
                throw refused;
            }
            return;
        }
        TraceMetadata metadata = new TraceMetadata(ID, new TraceOrigin("i", "service", "", "host", 1, ID, 0));
        metadata.declare(RecordedType.plain(type));
        int eventBytes = EventLayout.COMPACT_BYTES + Long.BYTES * type.fields().size();
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + eventBytes);
        new PacketHeaders(ID).putEventHeader(packet, 0, new PacketHeaders.Place(0, 0, 0), -1, eventBytes);
        Path trace = Scratch.trace(metadata.text().getBytes(UTF_8), packet.array());
        try (EventCursor cursor = EventCursor.open(List.of(trace), damage -> {})) {
            if (new TextPrinter(cursor, OutputStream.nullOutputStream()).printUpTo(1) != 1) {
                throw new IllegalStateException("an event of zeros does not decode");
            }
        }
    }
}
