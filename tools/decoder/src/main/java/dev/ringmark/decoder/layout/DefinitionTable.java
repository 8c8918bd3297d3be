package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.EventLevel;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.decoder.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct event definitions and processes of one cursor's traces. */
public final class DefinitionTable {
    /** Past this limit, the events of a new process are attributed to their trace's process. */
    private static final int MAX_PROCESSES = 100_000;

    private final Map<List<@Nullable Object>, EventDefinition> definitions = new LinkedHashMap<>();
    private final Map<String, TracedProcess> processesByIdentity = new HashMap<>();
    private final List<TracedProcess> processes = new ArrayList<>();
    private final Map<String, ThreadTable<TracedProcess>> namedByEvents = new HashMap<>();
    private boolean hasTraceIds;

    EventDefinition definition(
            EventAnnotations notes, @Nullable SpanPart part, List<Field> declared, List<Field> context) {
        String name = notes.event().name();
        String format = notes.format();
        EventLevel level = notes.level();
        String description = notes.description();
        long thresholdNs = part == SpanPart.WHOLE ? notes.thresholdNs() : 0;
        int resultFields = part == SpanPart.END || part == SpanPart.WHOLE ? notes.resultFields(declared.size()) : 0;
        String resultFormat = resultFields == 0 ? "" : notes.resultFormat();
        List<String> operation = notes.operation();
        // The key is not the record itself: its first hashCode links method handles, which slows every start.
        List<@Nullable Object> key = new ArrayList<>(Arrays.asList(
                name, format, level, description, part, thresholdNs, resultFields, resultFormat, operation));
        List<Field> fields = new ArrayList<>();
        for (Field field : declared) {
            fields.add(new Field(field.name(), field.type(), notes.unit(field.name())));
        }
        addToKey(fields, key);
        addToKey(context, key);
        return definitions.computeIfAbsent(
                key,
                k -> new EventDefinition(
                        definitions.size(),
                        name,
                        format,
                        List.copyOf(fields),
                        context,
                        level,
                        description,
                        part,
                        thresholdNs,
                        resultFields,
                        resultFormat,
                        operation));
    }

    private static void addToKey(List<Field> fields, List<@Nullable Object> key) {
        key.add(fields.size());
        for (Field field : fields) {
            key.add(field.name());
            key.add(field.unit());
            addToKey(field.type(), key);
        }
    }

    private static void addToKey(ValueType type, List<@Nullable Object> key) {
        key.add(type instanceof ValueType.Simple ? type : type.getClass());
        if (type instanceof ValueType.Int integer) {
            key.addAll(List.of(integer.bits(), integer.signed(), integer.base()));
        } else if (type instanceof ValueType.Real real) {
            key.add(real.bits());
        } else if (type instanceof ValueType.Array array) {
            addToKey(array.element(), key);
        } else if (type instanceof ValueType.Struct struct) {
            addToKey(struct.fields(), key);
        }
    }

    void noteTraceIds() {
        hasTraceIds = true;
    }

    public boolean hasTraceIds() {
        return hasTraceIds;
    }

    TracedProcess process(String identity, String host, String service, long pid) {
        String key = identity + "/" + pid + "/" + service;
        TracedProcess process = processesByIdentity.get(key);
        if (process == null) {
            process = new TracedProcess(processes.size(), host, service, pid);
            processesByIdentity.put(key, process);
            processes.add(process);
        }
        return process;
    }

    /** The process with the id that an event carries, on the trace's host. It keeps the first name that it gets. */
    public TracedProcess process(TracedProcess ofTrace, long pid, @Nullable String threadName) {
        if (pid == ofTrace.pid()) {
            return ofTrace;
        }
        ThreadTable<TracedProcess> ofHost = namedByEvents.computeIfAbsent(ofTrace.host(), host -> new ThreadTable<>());
        TracedProcess process = ofHost.get(pid);
        if (process == null && processes.size() < MAX_PROCESSES) {
            String service = Objects.requireNonNullElse(threadName, ofTrace.service());
            process = process(ofTrace.host(), ofTrace.host(), service, pid);
            ofHost.put(pid, process);
        }
        return process == null ? ofTrace : process;
    }

    public List<EventDefinition> definitions() {
        return List.copyOf(definitions.values());
    }

    public List<TracedProcess> processes() {
        return List.copyOf(processes);
    }
}
