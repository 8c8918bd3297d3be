package dev.ringmark.format;

import java.util.BitSet;
import java.util.List;
import java.util.UUID;

/** Builds the text of a trace's {@code metadata} file, one event type at a time. */
public final class TraceMetadata {
    public static final String FILE_NAME = "metadata";
    public static final String SIGNATURE = "/* CTF 1.8 */";
    public static final String TRACER_NAME = "ringmark";

    /** The {@code env} key of the recording's id, which its chunks, snapshots and cuts share. */
    public static final String RECORDING_KEY = "ringmark_recording";

    /** The {@code env} key that marks a selection from another trace. */
    public static final String CUT_KEY = "ringmark_cut";

    /** The name of the event in a loss packet. */
    public static final String LOSS_EVENT_NAME = "ringmark:lost";

    /** The version of trace-format.md. */
    public static final int FORMAT_VERSION = 1;

    /** The version of marker-format.md. */
    public static final int MARKER_FORMAT_VERSION = 1;

    /**
     * For {@link #eventKey}. The first two are used with a type's first id, and the others with one of its span ids.
     */
    public static final String DESCRIPTION_KEY = "description";

    public static final String OPERATION_KEY = "operation";

    public static final String UNIT_KEY_PREFIX = "unit_";
    public static final String SPAN_KEY = "span";
    public static final String THRESHOLD_KEY = "threshold_ns";
    public static final String RESULT_FIELDS_KEY = "result_fields";
    public static final String RESULT_FORMAT_KEY = "result_format";

    /** Loaded with this class, because a container may close the class loader before a type is declared. */
    static final List<Class<?>[]> NEEDED_LATER = List.of(
            FieldDeclarations.class.getNestMembers(),
            FieldType.class.getNestMembers(),
            SpanPart.class.getNestMembers(),
            new Class<?>[] {Stamping.class, WriterPath.class, ClockUse.class});

    private static final long NS_PER_SECOND = 1_000_000_000L;

    private static final String ALIASES = """
            typealias integer { size = 8; align = 8; signed = false; } := uint8_t;
            typealias integer { size = 16; align = 8; signed = false; } := uint16_t;
            typealias integer { size = 32; align = 8; signed = false; } := uint32_t;
            typealias integer { size = 64; align = 8; signed = false; } := uint64_t;
            typealias integer { size = 64; align = 8; signed = false; base = 16; } := hex64_t;
            typealias integer { size = 32; align = 8; signed = true; } := int32_t;
            typealias integer { size = 64; align = 8; signed = true; } := int64_t;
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

    private static final String EVENT_HEADER = """
                event.header := struct {
                    enum : uint16_t { compact = 0 ... 65534, extended = 65535 } id;
                    variant <id> {
                        struct { time32_t timestamp; } compact;
                        struct { uint32_t id; time64_t timestamp; } extended;
                    } v;
                } align(8);
            """;

    /** Not a sequence like other text: babeltrace2 2.0 aborts on one in this scope. */
    private static final String THREAD_NAME = "string _thread_name;";

    private static final String TRACE_ID = "hex64_t _trace_id_high;hex64_t _trace_id_low;";

    private static final String STACK = "string _stack;";

    /** Up to the end of the {@code env} block, which grows with the event types. */
    private final StringBuilder head = new StringBuilder();

    private final BitSet described = new BitSet();
    private final StringBuilder stamping = new StringBuilder();
    private final StringBuilder body = new StringBuilder("};\n");

    /** For a chunk, whose uuid is its recording's id. */
    public TraceMetadata(UUID traceId, TraceOrigin origin) {
        this(traceId, traceId, origin);
    }

    public TraceMetadata(UUID traceId, UUID recordingId, TraceOrigin origin) {
        head.append(SIGNATURE).append("\n\n").append(ALIASES);
        head.append("\ntrace {\n");
        put(head, "major", 1);
        put(head, "minor", 8);
        put(head, "uuid", traceId.toString());
        head.append("    byte_order = le;\n").append(PACKET_HEADER).append("};\n");
        putEnvironment(recordingId, origin);
        putClock(origin);
        putStreamClasses();
    }

    /** The {@code env} key under which the metadata says something about the events with that even id. */
    public static String eventKey(long id, String key) {
        return "ringmark_event_" + id + "_" + key;
    }

    /** Declares the events that stand for an instant. */
    public void declare(RecordedType recorded) {
        EventType type = recorded.type();
        describe(type);
        putEvents(recorded, type.id(), type.format(), List.of(), type.fields());
    }

    private void describe(EventType type) {
        if (described.get(type.index())) {
            return;
        }
        described.set(type.index());
        if (!type.description().isEmpty()) {
            put(head, eventKey(type.id(), DESCRIPTION_KEY), type.description());
        }
        if (!type.operation().isEmpty()) {
            put(head, eventKey(type.id(), OPERATION_KEY), String.join(",", type.operation()));
        }
        for (Field field : type.allFields()) {
            if (!field.unit().isEmpty()) {
                put(head, eventKey(type.id(), UNIT_KEY_PREFIX + field.name()), field.unit());
            }
        }
    }

    /** Declares the events of a type's spans. Each declaration slows readers down, so leave out what is never used. */
    public void declareSpans(RecordedType recorded) {
        EventType type = recorded.type();
        describe(type);
        for (SpanPart part : recorded.spanParts()) {
            int id = part.eventId(type);
            String format = part == SpanPart.END ? "" : type.format();
            putEvents(recorded, id, format, part.leadingFields(), part.fieldsOf(type));
            put(head, eventKey(id, SPAN_KEY), part.label());
            if (recorded.hasThreshold()) {
                put(head, eventKey(id, THRESHOLD_KEY), recorded.thresholdNs());
            }
            if (part != SpanPart.BEGIN && !type.result().fields().isEmpty()) {
                declareResult(id, type.result());
            }
        }
    }

    private void declareResult(int id, SpanResult result) {
        put(head, eventKey(id, RESULT_FIELDS_KEY), result.fields().size());
        if (!result.format().isEmpty()) {
            put(head, eventKey(id, RESULT_FORMAT_KEY), result.format());
        }
    }

    /** Records how the latest events were stamped, replacing the earlier statement. */
    public void state(Stamping latest) {
        stamping.setLength(0);
        if (latest.path() != WriterPath.UNKNOWN) {
            put(stamping, "ringmark_path", latest.path().label());
            put(stamping, "ringmark_path_reason", latest.path().reason());
            put(stamping, "ringmark_clock", latest.clock().label());
            put(stamping, "ringmark_clock_reason", latest.clock().reason());
        }
    }

    public String text() {
        return head.toString() + stamping + body;
    }

    private void putEnvironment(UUID recordingId, TraceOrigin origin) {
        head.append("\nenv {\n");
        put(head, "domain", "ust");
        put(head, "tracer_name", TRACER_NAME);
        put(head, "ringmark_format", FORMAT_VERSION);
        put(head, "ringmark_marker_format", MARKER_FORMAT_VERSION);
        put(head, "ringmark_instance", origin.instance());
        put(head, RECORDING_KEY, recordingId.toString());
        if (!origin.process().isEmpty()) {
            put(head, "ringmark_process", origin.process());
        }
        put(head, "ringmark_labels", origin.labels());
        put(head, "hostname", origin.host());
        put(head, "procname", origin.service());
        put(head, "vpid", origin.pid());
        if (origin.uptimeOffsetNs().isPresent()) {
            put(head, "ringmark_uptime_offset_ns", origin.uptimeOffsetNs().getAsLong());
        }
    }

    private void putClock(TraceOrigin origin) {
        body.append("\nclock {\n");
        put(body, "name", "monotonic");
        put(body, "uuid", origin.clockId().toString());
        put(body, "freq", NS_PER_SECOND);
        put(body, "offset_s", Math.floorDiv(origin.epochOffsetNs(), NS_PER_SECOND));
        put(body, "offset", Math.floorMod(origin.epochOffsetNs(), NS_PER_SECOND));
        body.append("    absolute = true;\n};\n\n").append(CLOCK_ALIASES);
    }

    private void putStreamClasses() {
        body.append("\nstream {\n");
        put(body, "id", PacketHeaders.EVENT_STREAM_CLASS);
        body.append(PACKET_CONTEXT_START).append("        int32_t cpu_id;\n    };\n");
        body.append(EVENT_HEADER).append("    event.context := struct { uint32_t _vtid; };\n};\n");

        putCountingStreamClass(PacketHeaders.LOSS_STREAM_CLASS, "events_discarded", false);
        putCountingStreamClass(PacketHeaders.SKIP_STREAM_CLASS, "_events_skipped", true);
        body.append("\nevent {\n");
        put(body, "name", LOSS_EVENT_NAME);
        put(body, "id", 0);
        put(body, "stream_id", PacketHeaders.LOSS_STREAM_CLASS);
        body.append("    fields := struct { uint64_t _events; };\n};\n");
    }

    private void putCountingStreamClass(int id, String count, boolean skips) {
        body.append("\nstream {\n");
        put(body, "id", id);
        body.append(PACKET_CONTEXT_START).append("        uint64_t " + count + ";\n        enum : uint32_t {\n");
        for (LossCause cause : LossCause.values()) {
            if (cause.isSkip() == skips) {
                body.append("            " + cause.label() + " = " + cause.code() + ",\n");
            }
        }
        body.append("        } _cause;\n    };\n")
                .append(skips ? "" : EVENT_HEADER)
                .append("};\n");
    }

    /** One line per event, without blanks: a service may have tens of thousands. */
    private void putEvents(RecordedType recorded, int id, String format, List<Field> leading, List<Field> fields) {
        boolean withStack = recorded.withStack() && id != SpanPart.END.eventId(recorded.type());
        for (int named = 0; named <= EventLayout.WITH_THREAD_NAME; named++) {
            body.append("event{name=");
            putQuoted(body, recorded.type().name());
            body.append(";id=" + (id | named) + ";stream_id=" + PacketHeaders.EVENT_STREAM_CLASS + ";loglevel="
                    + recorded.type().level().code() + ";");
            // babeltrace2 warns about an empty one.
            if (!format.isEmpty()) {
                putQuoted(body.append("model.emf.uri="), format);
                body.append(';');
            }
            String context = (named == 0 ? "" : THREAD_NAME)
                    + (recorded.withTraceId() ? TRACE_ID : "")
                    + (withStack ? STACK : "");
            if (!context.isEmpty()) {
                body.append("context:=struct{" + context + "};");
            }
            // Written inline each time: babeltrace2 2.0 cannot find a length inside a struct that is used by name.
            body.append("fields:=struct{");
            new FieldDeclarations(body).put(leading, fields);
            body.append("};};\n");
        }
    }

    static void put(StringBuilder text, String key, long value) {
        text.append("    " + key + " = " + value + ";\n");
    }

    static void put(StringBuilder text, String key, String value) {
        putQuoted(text.append("    " + key + " = "), value);
        text.append(";\n");
    }

    private static void putQuoted(StringBuilder text, String value) {
        text.append('"');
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
        text.append('"');
    }
}
