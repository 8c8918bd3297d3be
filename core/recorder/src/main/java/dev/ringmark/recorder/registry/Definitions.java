package dev.ringmark.recorder.registry;

import dev.ringmark.format.Durations;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanResult;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.format.tracepoint.RecordLayout;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.values.RecordShape;
import dev.ringmark.spi.Attributes;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every definition of this instance, and the ids that they were given. Guarded by the {@link Registry}. */
final class Definitions {
    /** Log events define one name with many argument lists on purpose, so this signature prefix gets no warning. */
    private static final String OF_A_LOG = "\"logger %s template %s";

    private final StderrMessages messages;

    /** By {@link #keyOf}. A reloaded class therefore keeps its id. */
    private final Map<String, EventType> types = new HashMap<>();

    private final Map<String, Definition> markers = new HashMap<>();
    private final Map<String, NameGroup> byName = new LinkedHashMap<>();

    /** The definitions that sources made, by recording and key. */
    private final Map<RingRecording, Map<String, Definition>> reserved = new HashMap<>();

    /** The definitions of one name, held weakly so that class loaders can be collected; see {@link RecordClass}. */
    private record NameGroup(String firstSignature, List<WeakReference<Definition>> definitions) {
        void addTo(List<Definition> found) {
            for (Iterator<WeakReference<Definition>> all = definitions.iterator(); all.hasNext(); ) {
                Definition definition = all.next().get();
                if (definition == null) {
                    all.remove();
                } else {
                    found.add(definition);
                }
            }
        }
    }

    Definitions(StderrMessages messages) {
        this.messages = messages;
    }

    /** The same arguments give the same definition. Throws {@link IllegalArgumentException} if they are wrong. */
    Definition marker(String name, String format, Attributes attributes, @Nullable RingRecording owner) {
        if (attributes.resultClass() != null) {
            throw new IllegalArgumentException("a marker's result is a format, not a record class");
        }
        String resultFormat = attributes.resultFormat();
        String signature =
                "\"" + format + "\"" + (resultFormat == null ? "" : " with the result \"" + resultFormat + "\"");
        String key = keyOf(name, signature, attributes);
        Map<String, Definition> known = owner == null ? markers : reservedFor(owner);
        Definition marker = known.get(key);
        if (marker == null) {
            List<Field> fields = MarkerFormat.parse(format).fields();
            SpanResult result = resultFormat == null ? SpanResult.NONE : MarkerFormat.parseResult(resultFormat, fields);
            long thresholdNs = thresholdOf(attributes);
            marker = new Definition(
                    typeFor(key, name, format, fields, result, attributes), thresholdNs, null, null, messages);
            known.put(key, marker);
            add(marker, signature, owner);
        }
        return marker;
    }

    Definition tracepoint(
            String name,
            RecordClass records,
            @Nullable RecordClass results,
            Attributes attributes,
            @Nullable RingRecording owner) {
        if (attributes.resultFormat() != null) {
            throw new IllegalArgumentException("a tracepoint's result is a record class, not a format");
        }
        RecordLayout layout = records.shape().layout();
        RecordShape resultShape = results == null ? null : results.shape();
        String signature = layout.signature()
                + (resultShape == null
                        ? ""
                        : " with the result " + resultShape.layout().signature());
        String key = keyOf(name, signature, attributes);
        // A result class with the same signature from another class loader shares the id, but not the definition.
        String classKey = results == null ? key : key + '\0' + results.serial();
        Map<String, Definition> known = owner == null ? records.tracepoints : reservedFor(owner);
        Definition tracepoint = known.get(classKey);
        if (tracepoint == null) {
            SpanResult result = resultShape == null
                    ? SpanResult.NONE
                    : SpanResult.of("", resultShape.layout().fields(), layout.fields());
            long thresholdNs = thresholdOf(attributes);
            EventType type = typeFor(key, name, "", layout.fields(), result, attributes);
            tracepoint = new Definition(type, thresholdNs, records.shape(), resultShape, messages);
            known.put(classKey, tracepoint);
            add(tracepoint, signature, owner);
        }
        return tracepoint;
    }

    List<Definition> all() {
        List<Definition> found = new ArrayList<>();
        for (NameGroup group : byName.values()) {
            group.addTo(found);
        }
        for (Map<String, Definition> ofOne : reserved.values()) {
            found.addAll(ofOne.values());
        }
        return found;
    }

    /** Drops the definitions that its sources made. Their ids stay, for a later recording that defines the same. */
    void forgetThoseOf(RingRecording owner) {
        reserved.remove(owner);
    }

    List<Definition> named(String name) {
        List<Definition> found = new ArrayList<>();
        NameGroup group = byName.get(name);
        if (group != null) {
            group.addTo(found);
        }
        return found;
    }

    private Map<String, Definition> reservedFor(RingRecording owner) {
        return reserved.computeIfAbsent(owner, first -> new LinkedHashMap<>());
    }

    private void add(Definition definition, String signature, @Nullable RingRecording owner) {
        if (owner != null) {
            // Overloads of a method share a name, which is no mistake.
            definition.reserveFor(owner);
            return;
        }
        String name = definition.type().name();
        NameGroup group = byName.get(name);
        if (group == null) {
            group = new NameGroup(signature, new ArrayList<>(1));
            byName.put(name, group);
        } else if (!group.firstSignature().equals(signature) && !signature.startsWith(OF_A_LOG)) {
            messages.addMistake(name + " is defined both as " + group.firstSignature() + " and as " + signature
                    + "; both are recorded, each with its own fields");
        }
        group.definitions().add(new WeakReference<>(definition));
    }

    private EventType typeFor(
            String key, String name, String format, List<Field> fields, SpanResult result, Attributes attributes) {
        EventType type = types.get(key);
        if (type == null) {
            if (types.size() == EventType.MAX_TYPES) {
                throw new IllegalArgumentException(
                        "this process has reached the limit of " + EventType.MAX_TYPES + " markers and tracepoints");
            }
            type = new EventType(
                            EventType.idOf(types.size()),
                            name,
                            format,
                            fields,
                            EventLevel.parse(attributes.level().name()),
                            attributes.description(),
                            result)
                    .withUnits(attributes.units())
                    .withOperation(attributes.operation());
            types.put(key, type);
        }
        return type;
    }

    private static long thresholdOf(Attributes attributes) {
        Duration threshold = attributes.threshold();
        if (threshold != null && threshold.isNegative()) {
            throw new IllegalArgumentException("its threshold is negative");
        }
        return threshold == null ? RecordedType.NO_THRESHOLD : Durations.saturatedNs(threshold);
    }

    /** NUL is a safe separator, since no part of a valid definition contains one. */
    private static String keyOf(String name, String signature, Attributes attributes) {
        return name
                + '\0'
                + signature
                + '\0'
                + attributes.level()
                + '\0'
                + attributes.description()
                + '\0'
                + attributes.units()
                + '\0'
                + attributes.operation()
                + '\0'
                + attributes.threshold();
    }
}
