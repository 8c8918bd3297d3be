package dev.ringmark.decoder.ctf2;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.decoder.files.MetadataText;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.format.EventLayout;
import dev.ringmark.format.TraceMetadata;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Rewrites CTF 2 metadata for a cut of its trace. */
public final class Ctf2CutMetadata {
    private static final String OWN_CONTEXT = "specific-context-field-class";

    private Ctf2CutMetadata() {}

    /** Gives the trace a new identity, and marks one of Ringmark's as a cut. */
    public static byte[] of(MetadataText source, UUID uuid, boolean ringmark) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Set<Long> eventIds = ringmark ? eventIds(source) : Set.of();
        Fragments fragments = new Fragments(source.text, new MetadataBudget());
        Set<String> clocks = new HashSet<>();
        for (JsonObject fragment = fragments.next(); fragment != null; fragment = fragments.next()) {
            String type = fragment.text("type");
            if (type.equals("preamble")) {
                fragment.properties().replace("uuid", bytesOf(uuid));
            } else if (type.equals("trace-class")) {
                fragment.properties().replace("uid", uuid.toString());
                if (ringmark && fragment.has("environment")) {
                    fragment.object("environment").properties().put(TraceMetadata.CUT_KEY, BigInteger.ONE);
                }
            }
            // Babeltrace 2.1 refuses the repeated clocks that it writes.
            if (!type.equals("clock-class") || clocks.add(fragment.text("id"))) {
                append(fragment, out);
            }
            if (ringmark && isEvent(fragment) && !eventIds.contains(namedId(fragment))) {
                append(withThreadName(fragment), out);
            }
        }
        return out.toByteArray();
    }

    private static Set<Long> eventIds(MetadataText source) {
        Set<Long> ids = new HashSet<>();
        Fragments fragments = new Fragments(source.text, new MetadataBudget());
        for (JsonObject fragment = fragments.next(); fragment != null; fragment = fragments.next()) {
            if (isEvent(fragment)) {
                ids.add(fragment.unsigned("id", 0));
            }
        }
        return ids;
    }

    /** Ringmark's other classes of stream count losses. */
    private static boolean isEvent(JsonObject fragment) {
        return fragment.text("type").equals("event-record-class") && fragment.unsigned("data-stream-class-id", 0) == 0;
    }

    private static long namedId(JsonObject event) {
        return event.unsigned("id", 0) | EventLayout.WITH_THREAD_NAME;
    }

    /** Any event may become its thread's first in a packet, and a conversion declares only the ids that occurred. */
    private static JsonObject withThreadName(JsonObject event) {
        List<Object> members = new ArrayList<>();
        members.add(new JsonObject(Map.of(
                "name", "thread_name", "field-class", new JsonObject(Map.of("type", "null-terminated-string")))));
        members.addAll(event.object(OWN_CONTEXT).array("member-classes"));
        Map<String, Object> named = new LinkedHashMap<>(event.properties());
        named.put("id", new BigInteger(Long.toUnsignedString(namedId(event))));
        named.put(OWN_CONTEXT, new JsonObject(Map.of("type", "structure", "member-classes", members)));
        return new JsonObject(named);
    }

    private static List<BigInteger> bytesOf(UUID uuid) {
        List<BigInteger> numbers = new ArrayList<>();
        for (byte part : HexFormat.of().parseHex(uuid.toString().replace("-", ""))) {
            numbers.add(BigInteger.valueOf(Byte.toUnsignedInt(part)));
        }
        return numbers;
    }

    private static void append(JsonObject fragment, ByteArrayOutputStream out) throws IOException {
        out.write(MetadataText.RECORD_SEPARATOR);
        // Through characters, so that those outside the BMP stay UTF-8.
        try (JsonGenerator json = Fragments.JSON.createGenerator(new OutputStreamWriter(out, UTF_8))) {
            write(fragment, json);
        }
        out.write('\n');
    }

    private static void write(Object value, JsonGenerator json) throws IOException {
        if (value instanceof JsonObject object) {
            json.writeStartObject();
            for (Map.Entry<String, Object> property : object.properties().entrySet()) {
                json.writeFieldName(property.getKey());
                write(property.getValue(), json);
            }
            json.writeEndObject();
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(item, json);
            }
            json.writeEndArray();
        } else if (value instanceof Fragments.Literal literal) {
            json.writeRawValue(literal.text());
        } else if (value instanceof BigInteger number) {
            json.writeNumber(number);
        } else {
            json.writeString((String) value);
        }
    }
}
