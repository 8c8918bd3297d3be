package dev.ringmark.format;

import java.util.UUID;

/** Builds the text of a trace's {@code metadata} file, one event type at a time. */
public final class TraceMetadata {
    public static final String FILE_NAME = "metadata";
    public static final String SIGNATURE = "/* CTF 1.8 */";
    public static final String TRACER_NAME = "ringmark";

    /** The version of trace-format.md. */
    public static final int FORMAT_VERSION = 1;

    /** The version of marker-format.md. */
    public static final int MARKER_FORMAT_VERSION = 1;

    private static final long NS_PER_SECOND = 1_000_000_000L;

    private static final String ALIASES = """
            typealias integer { size = 8; align = 8; signed = false; } := uint8_t;
            typealias integer { size = 16; align = 8; signed = false; } := uint16_t;
            typealias integer { size = 32; align = 8; signed = false; } := uint32_t;
            typealias integer { size = 64; align = 8; signed = false; } := uint64_t;
            typealias integer { size = 32; align = 8; signed = true; } := int32_t;
            typealias integer { size = 8; align = 8; signed = false; encoding = UTF8; } := utf8_t;
            """;

    private static final String CLOCK_ALIASES = """
            typealias integer { size = 32; align = 8; signed = false; map = clock.monotonic.value; } := time32_t;
            typealias integer { size = 64; align = 8; signed = false; map = clock.monotonic.value; } := time64_t;
            """;

    private static final String PACKET_HEADER = """
                packet.header := struct {
                    uint32_t magic;
                    uint8_t uuid[16];
                    uint32_t stream_id;
                    uint64_t stream_instance_id;
                };
            """;

    private static final String PACKET_CONTEXT_START = """
                packet.context := struct {
                    time64_t timestamp_begin;
                    time64_t timestamp_end;
                    uint64_t content_size;
                    uint64_t packet_size;
                    uint64_t packet_seq_num;
            """;

    private static final String EVENT_START = """
                event.header := struct {
                    enum : uint16_t { compact = 0 ... 65534, extended = 65535 } id;
                    variant <id> {
                        struct { time32_t timestamp; } compact;
                        struct { uint32_t id; time64_t timestamp; } extended;
                    } v;
                } align(8);
                event.context := struct { uint32_t _vtid; };
            """;

    /** Not a sequence like other text: babeltrace2 2.0 aborts on one in this scope. */
    private static final String THREAD_NAME_CONTEXT = "    context := struct { string _thread_name; };\n";

    private final StringBuilder text = new StringBuilder();

    public TraceMetadata(UUID traceId, TraceOrigin origin) {
        text.append(SIGNATURE).append("\n\n").append(ALIASES);
        text.append("\ntrace {\n");
        put("major", 1);
        put("minor", 8);
        put("uuid", traceId.toString());
        text.append("    byte_order = le;\n").append(PACKET_HEADER).append("};\n");
        putEnvironment(origin);
        putClock(origin);
        putStreamClasses();
    }

    public void declare(EventType type) {
        putEvent(type, type.id(), "");
        putEvent(type, type.id() | EventLayout.WITH_THREAD_NAME, THREAD_NAME_CONTEXT);
    }

    public String text() {
        return text.toString();
    }

    private void putEnvironment(TraceOrigin origin) {
        text.append("\nenv {\n");
        put("domain", "ust");
        put("tracer_name", TRACER_NAME);
        put("ringmark_format", FORMAT_VERSION);
        put("ringmark_marker_format", MARKER_FORMAT_VERSION);
        put("ringmark_instance", origin.instance());
        put("ringmark_labels", origin.labels());
        put("hostname", origin.host());
        put("procname", origin.service());
        put("vpid", origin.pid());
        text.append("};\n");
    }

    private void putClock(TraceOrigin origin) {
        text.append("\nclock {\n");
        put("name", "monotonic");
        put("uuid", origin.clockId().toString());
        put("freq", NS_PER_SECOND);
        put("offset_s", Math.floorDiv(origin.epochOffsetNs(), NS_PER_SECOND));
        put("offset", Math.floorMod(origin.epochOffsetNs(), NS_PER_SECOND));
        text.append("    absolute = true;\n};\n\n").append(CLOCK_ALIASES);
    }

    private void putStreamClasses() {
        text.append("\nstream {\n");
        put("id", PacketHeaders.EVENT_STREAM_CLASS);
        text.append(PACKET_CONTEXT_START).append("        int32_t cpu_id;\n    };\n");
        text.append(EVENT_START).append("};\n");

        text.append("\nstream {\n");
        put("id", PacketHeaders.LOSS_STREAM_CLASS);
        text.append(PACKET_CONTEXT_START).append("        uint64_t events_discarded;\n        enum : uint32_t {\n");
        for (LossCause cause : LossCause.values()) {
            text.append("            " + cause.label() + " = " + cause.code() + ",\n");
        }
        text.append("        } _cause;\n    };\n};\n");
    }

    private void putEvent(EventType type, int id, String context) {
        text.append("\nevent {\n");
        put("name", type.name());
        put("id", id);
        put("stream_id", PacketHeaders.EVENT_STREAM_CLASS);
        // babeltrace2 warns about an empty one.
        if (!type.format().isEmpty()) {
            put("model.emf.uri", type.format());
        }
        // Spelled out each time: babeltrace2 2.0 cannot find a length inside a struct that is used by name.
        text.append(context).append("    fields := struct {\n");
        FieldNames names = new FieldNames();
        for (Field field : type.fields()) {
            names.claim(field.name());
        }
        for (Field field : type.fields()) {
            putField(field, names);
        }
        text.append("    };\n};\n");
    }

    private void putField(Field field, FieldNames names) {
        String name = "_" + field.name();
        FieldType type = field.type();
        if (type instanceof FieldType.Int integer) {
            text.append("        integer { size = " + integer.fixedBytes() * Byte.SIZE + "; align = 8; signed = "
                    + integer.signed() + "; base = " + integer.base() + ";"
                    + (integer.bigEndian() ? " byte_order = be; } " : " } "));
        } else if (type instanceof FieldType.Real real) {
            text.append("        floating_point { ")
                    .append(
                            real.fixedBytes() == Float.BYTES
                                    ? "exp_dig = 8; mant_dig = 24;"
                                    : "exp_dig = 11; mant_dig = 53;")
                    .append(" align = 8; } ");
        } else if (type instanceof FieldType.Bool) {
            text.append("        enum : uint8_t { \"false\" = 0, \"true\" = 1 } ");
        } else {
            String length = "_" + names.claim(name + "_length");
            text.append("        uint16_t " + length + ";\n        utf8_t ");
            name += "[" + length + "]";
        }
        text.append(name).append(";\n");
    }

    private void put(String key, long value) {
        text.append("    " + key + " = " + value + ";\n");
    }

    private void put(String key, String value) {
        text.append("    " + key + " = \"");
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '"' || c == '\\') {
                text.append('\\').append(c);
            } else if (c < ' ') {
                text.append("\\0").append(c >> 3).append(c & 7);
            } else {
                text.append(c);
            }
        }
        text.append("\";\n");
    }
}
