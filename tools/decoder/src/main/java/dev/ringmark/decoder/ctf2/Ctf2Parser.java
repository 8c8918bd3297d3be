package dev.ringmark.decoder.ctf2;

import dev.ringmark.decoder.files.MetadataText;
import dev.ringmark.decoder.model.ClockClass;
import dev.ringmark.decoder.model.EventClass;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.StreamClass;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.decoder.model.Type;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns CTF 2 metadata into a {@link TraceClass}. */
public final class Ctf2Parser {
    /** Under which LTTng and Babeltrace keep the attributes that CTF 1.8 had keywords for. */
    private static final List<String> NAMESPACES = List.of("lttng.org,2009", "babeltrace.org,2020");

    /** Each at its number in CTF 1.8. */
    private static final List<String> LOG_LEVELS = List.of(
            "emergency",
            "alert",
            "critical",
            "error",
            "warning",
            "notice",
            "info",
            "debug:system",
            "debug:program",
            "debug:process",
            "debug:module",
            "debug:unit",
            "debug:function",
            "debug:line",
            "debug");

    private final MetadataBudget budget = new MetadataBudget();
    private final FieldClasses fields = new FieldClasses(budget);
    private final Consumer<Map<String, String>> environmentCheck;
    private final Map<String, String> environment = new HashMap<>();
    private final Map<String, ClockClass> clocks = new HashMap<>();
    private final Map<Long, StreamClass> streams = new LinkedHashMap<>();
    private final Map<Long, Set<Long>> eventIdsByStream = new HashMap<>();
    private Type.Struct packetHeader = Type.Struct.EMPTY;
    private boolean hasPreamble;
    private boolean hasTrace;
    private @Nullable UUID uuid;
    private @Nullable String uid;

    private Ctf2Parser(Consumer<Map<String, String>> environmentCheck) {
        this.environmentCheck = environmentCheck;
    }

    /**
     * Parses it, or throws {@link MetadataException}.
     *
     * @param environmentCheck sees the environment as soon as it is read
     * @param damage is told if the file is cut off after some events, which can then still be read
     */
    public static TraceClass parse(
            MetadataText metadata, Consumer<Map<String, String>> environmentCheck, Consumer<String> damage) {
        Ctf2Parser parser = new Ctf2Parser(environmentCheck);
        Fragments fragments = new Fragments(metadata.text, parser.budget);
        try {
            for (JsonObject fragment = fragments.next(); fragment != null; fragment = fragments.next()) {
                parser.add(fragment);
            }
        } catch (MetadataException e) {
            throw new MetadataException(fragments.place() + ": " + e.getMessage());
        }
        String problem = metadata.damage;
        if (problem == null && (fragments.isCutOff() || !parser.hasPreamble)) {
            problem = "it is cut off at offset " + metadata.fileBytes;
        }
        if (problem != null) {
            if (parser.eventIdsByStream.isEmpty()) {
                throw new MetadataException(problem);
            }
            damage.accept(problem + "; the whole declarations before that are used");
        }
        return parser.finish();
    }

    private void add(JsonObject fragment) {
        String type = fragment.text("type");
        if (type.equals("preamble") == hasPreamble) {
            throw new MetadataException("the first fragment, and no other, must be a preamble");
        }
        switch (type) {
            case "preamble" -> addPreamble(fragment);
            case "field-class-alias" -> fields.addAlias(fragment);
            case "trace-class" -> addTrace(fragment);
            case "clock-class" -> addClock(fragment);
            case "data-stream-class" -> addStream(fragment);
            case "event-record-class" -> addEvent(fragment);
            default -> throw Drafts.unknown("type", type);
        }
    }

    private void addPreamble(JsonObject json) {
        if (json.unsigned("version") != 2) {
            throw new MetadataException(
                    "it has CTF version " + json.get("version") + ", and only 1.8 and 2 are supported");
        }
        json.allow("type", "version", "uuid");
        hasPreamble = true;
        if (json.has("uuid")) {
            uuid = uuid(json.array("uuid"));
        }
    }

    private static UUID uuid(List<?> numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(numbers.size());
        for (Object item : numbers) {
            if (item instanceof BigInteger number && number.signum() >= 0 && number.bitLength() <= Byte.SIZE) {
                bytes.put(number.byteValue());
            }
        }
        if (bytes.hasRemaining() || bytes.capacity() != 2 * Long.BYTES) {
            throw JsonObject.invalid("uuid", "an array of 16 bytes");
        }
        return new UUID(bytes.getLong(0), bytes.getLong(Long.BYTES));
    }

    private void addTrace(JsonObject json) {
        if (hasTrace || !streams.isEmpty()) {
            throw new MetadataException("there may be only one trace class, before any data stream class");
        }
        hasTrace = true;
        json.allow("type", "namespace", "name", "uid", "environment", "packet-header-field-class");
        uid = json.has("uid") ? json.text("uid") : null;
        json.object("environment").properties().forEach((key, value) -> {
            if (!(value instanceof String || value instanceof BigInteger)) {
                throw JsonObject.invalid(key, "a string or an integer");
            }
            budget.declare(1);
            environment.put(key, value.toString());
        });
        environmentCheck.accept(environment);
        packetHeader = fields.scope(json, "packet-header-field-class");
    }

    private void addClock(JsonObject json) {
        json.allow(
                "type",
                "id",
                "namespace",
                "name",
                "uid",
                "description",
                "frequency",
                "origin",
                "offset-from-origin",
                "precision",
                "accuracy");
        if (!json.has("id") && json.has("name")) {
            throw Drafts.refusal("a clock class with a name and no id");
        }
        if (json.has("origin")
                && !(json.get("origin") instanceof JsonObject)
                && !json.get("origin").equals("unix-epoch")) {
            throw JsonObject.invalid("origin", "unix-epoch or an object");
        }
        long frequencyHz = json.unsigned("frequency");
        if (frequencyHz <= 0) {
            throw JsonObject.invalid("frequency", "positive, and less than 2^63");
        }
        JsonObject offset = json.object("offset-from-origin");
        offset.allow("seconds", "cycles");
        long cycles = offset.unsigned("cycles", 0);
        if (cycles < 0 || cycles >= frequencyHz) {
            throw JsonObject.invalid("cycles", "less than the frequency");
        }
        budget.declare(1);
        ClockClass clock = new ClockClass(frequencyHz, offset.signed("seconds", 0), cycles);
        // Babeltrace 2.1 writes a clock again for each class of stream that uses it.
        ClockClass earlier = clocks.put(json.text("id"), clock);
        if (earlier != null && !earlier.equals(clock)) {
            throw new MetadataException("it repeats the clock id \"" + json.text("id") + "\"");
        }
    }

    private void addStream(JsonObject json) {
        json.allow(
                "type",
                "id",
                "namespace",
                "name",
                "uid",
                "default-clock-class-id",
                "packet-context-field-class",
                "event-record-header-field-class",
                "event-record-common-context-field-class");
        String clock = json.has("default-clock-class-id") ? json.text("default-clock-class-id") : null;
        if (clock != null && !clocks.containsKey(clock)) {
            throw new MetadataException("the clock " + clock + " is not declared before its use");
        }
        budget.declare(1);
        StreamClass stream = new StreamClass(
                json.unsigned("id", 0),
                clock,
                fields.scope(json, "packet-context-field-class"),
                fields.scope(json, "event-record-header-field-class"),
                fields.scope(json, "event-record-common-context-field-class"),
                new ArrayList<>());
        if (streams.put(stream.id(), stream) != null) {
            throw new MetadataException("it repeats the data stream class id " + Long.toUnsignedString(stream.id()));
        }
    }

    private void addEvent(JsonObject json) {
        json.allow(
                "type",
                "id",
                "data-stream-class-id",
                "namespace",
                "name",
                "uid",
                "specific-context-field-class",
                "payload-field-class");
        long streamId = json.unsigned("data-stream-class-id", 0);
        StreamClass stream = streams.get(streamId);
        if (stream == null) {
            throw new MetadataException("the event belongs to stream " + Long.toUnsignedString(streamId)
                    + ", which is not declared before it");
        }
        long id = json.unsigned("id", 0);
        if (!eventIdsByStream
                .computeIfAbsent(streamId, first -> new HashSet<>())
                .add(id)) {
            throw new MetadataException("it repeats the event record class id " + Long.toUnsignedString(id));
        }
        budget.declare(1);
        stream.events()
                .add(new EventClass(
                        id,
                        json.text("name", "unnamed:" + Long.toUnsignedString(id)),
                        attribute(json, "emf-uri"),
                        LOG_LEVELS.indexOf(attribute(json, "log-level")),
                        fields.scope(json, "specific-context-field-class"),
                        fields.scope(json, "payload-field-class")));
    }

    /** The empty string if it is missing. Attributes are free in form, so none is a mistake. */
    private static String attribute(JsonObject json, String name) {
        Map<String, Object> attributes = json.object("attributes").properties();
        for (String namespace : NAMESPACES) {
            if (attributes.get(namespace) instanceof JsonObject own
                    && own.properties().get(name) instanceof String value) {
                return value;
            }
        }
        // Babeltrace 2.1 writes emf-uri outside its namespace.
        return attributes.get(name) instanceof String value ? value : "";
    }

    private TraceClass finish() {
        if (streams.isEmpty()) {
            streams.put(
                    0L, new StreamClass(0, null, Type.Struct.EMPTY, Type.Struct.EMPTY, Type.Struct.EMPTY, List.of()));
        }
        String identity = uid == null && uuid != null ? uuid.toString() : uid;
        return new TraceClass(
                true, false, uuid, identity, packetHeader, environment, clocks, List.copyOf(streams.values()));
    }
}
