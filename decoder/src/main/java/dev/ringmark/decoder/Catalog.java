package dev.ringmark.decoder;

import dev.ringmark.decoder.EventDefinition.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers the distinct event definitions and processes of one cursor's traces. */
final class Catalog {
    private final Map<List<Object>, EventDefinition> definitions = new LinkedHashMap<>();
    private final Map<String, TracedProcess> processesByIdentity = new HashMap<>();
    private final List<TracedProcess> processes = new ArrayList<>();

    EventDefinition definition(String name, String format, List<Field> fields) {
        // Not the records themselves: their first hashCode links method handles, which slows every start.
        List<Object> key = new ArrayList<>(List.of(name, format));
        for (Field field : fields) {
            key.addAll(List.of(field.name(), field.kind(), field.bits()));
        }
        return definitions.computeIfAbsent(key, k -> new EventDefinition(definitions.size(), name, format, fields));
    }

    TracedProcess process(String identity, String service, long pid) {
        String key = identity + "/" + pid + "/" + service;
        TracedProcess process = processesByIdentity.get(key);
        if (process == null) {
            process = new TracedProcess(processes.size(), service, pid);
            processesByIdentity.put(key, process);
            processes.add(process);
        }
        return process;
    }

    List<EventDefinition> definitions() {
        return List.copyOf(definitions.values());
    }

    List<TracedProcess> processes() {
        return List.copyOf(processes);
    }
}
