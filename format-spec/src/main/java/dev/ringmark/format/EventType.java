package dev.ringmark.format;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What the events of one definition have in common. It is written once, in the metadata.
 *
 * @param id the first of its {@link #IDS_PER_TYPE} event ids; see {@link SpanPart} and
 *     {@link EventLayout#WITH_THREAD_NAME} for the others
 * @param format a marker's format string; empty for a tracepoint
 * @param description empty if it has none
 * @param result what its spans add at their end
 */
public record EventType(
        int id,
        String name,
        String format,
        List<Field> fields,
        EventLevel level,
        String description,
        SpanResult result) {
    /** Bounds the memory used by a service that builds event names from data. */
    public static final int MAX_TYPES = 65_536;

    public static final int IDS_PER_TYPE = 8;

    /** The {@link KernelEvents} have the last ids that fit a compact header, and a service's types pass over them. */
    static final int FIRST_KERNEL_INDEX = 8188;

    private static final int KERNEL_TYPES = 3;

    public static final int MAX_NAME_BYTES = 255;
    public static final int MAX_FIELDS = 64;
    public static final int MAX_DESCRIPTION_CHARS = 1024;

    public EventType {
        fields = List.copyOf(fields);
        if (id < 0 || id >= idOf(MAX_TYPES) || id % IDS_PER_TYPE != 0) {
            throw new IllegalArgumentException(
                    "a type's id is a multiple of " + IDS_PER_TYPE + " below " + idOf(MAX_TYPES) + ", not " + id);
        }
        checkName(name);
        if (format.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("the format holds a NUL character");
        }
        if (description.length() > MAX_DESCRIPTION_CHARS || description.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(
                    "the description must have at most " + MAX_DESCRIPTION_CHARS + " characters, and no NUL");
        }
        checkFields(join(fields, result.fields()));
    }

    public EventType(int id, String name, String format, List<Field> fields, EventLevel level, String description) {
        this(id, name, format, fields, level, description, SpanResult.NONE);
    }

    public EventType(int id, String name, String format, List<Field> fields) {
        this(id, name, format, fields, EventLevel.INFO, "");
    }

    /** The id of the type that is defined after {@code earlierTypes} others. */
    public static int idOf(int earlierTypes) {
        return IDS_PER_TYPE * (earlierTypes < FIRST_KERNEL_INDEX ? earlierTypes : earlierTypes + KERNEL_TYPES);
    }

    /** A small number that no other type of its instance has. */
    public int index() {
        return id / IDS_PER_TYPE;
    }

    /** Its own fields, and then those of its result. */
    public List<Field> allFields() {
        return join(fields, result.fields());
    }

    /** Gives its fields, and those of its result, the units that {@code units} has under their names. All must be used. */
    public EventType withUnits(Map<String, String> units) {
        if (units.isEmpty()) {
            return this;
        }
        List<Field> all = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Field field : allFields()) {
            all.add(new Field(
                    field.name(), field.type(), units.getOrDefault(field.name(), field.unit()), field.inOperation()));
            names.add(field.name());
        }
        for (String named : units.keySet()) {
            if (!names.contains(named)) {
                throw new IllegalArgumentException(
                        "a unit is given for \"" + named + "\", but the recorded fields are " + names);
            }
        }
        return withAllFields(all);
    }

    /** Marks the fields, its result's included, that tell its operations apart. Each must hold a single value. */
    public EventType withOperation(List<String> names) {
        if (names.isEmpty()) {
            return this;
        }
        List<Field> all = new ArrayList<>();
        List<String> usable = new ArrayList<>();
        for (Field field : allFields()) {
            if (!(field.type() instanceof FieldType.Array || field.type() instanceof FieldType.Struct)) {
                usable.add(field.name());
            }
            all.add(new Field(field.name(), field.type(), field.unit(), names.contains(field.name())));
        }
        for (String named : names) {
            if (!usable.contains(named)) {
                throw new IllegalArgumentException("the operation names \"" + named
                        + "\", but the recorded fields that hold a single value are " + usable);
            }
        }
        return withAllFields(all);
    }

    /** The names of the fields that tell its operations apart, in the order of their declaration. */
    public List<String> operation() {
        List<String> names = new ArrayList<>();
        for (Field field : allFields()) {
            if (field.inOperation()) {
                names.add(field.name());
            }
        }
        return names;
    }

    private EventType withAllFields(List<Field> all) {
        SpanResult changed = new SpanResult(result.format(), all.subList(fields.size(), all.size()));
        return new EventType(id, name, format, all.subList(0, fields.size()), level, description, changed);
    }

    private static List<Field> join(List<Field> first, List<Field> second) {
        if (second.isEmpty()) {
            return first;
        }
        List<Field> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    static void checkFields(List<Field> fields) {
        if (fields.size() > MAX_FIELDS) {
            throw new IllegalArgumentException("it has " + fields.size() + " fields; the limit is " + MAX_FIELDS);
        }
        FieldNames names = new FieldNames();
        for (Field field : fields) {
            if (!names.claim(field.name()).equals(field.name())) {
                throw new IllegalArgumentException("the field name \"" + field.name() + "\" is repeated or not valid");
            }
        }
    }

    static int firstControlCharacter(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                return i;
            }
        }
        return -1;
    }

    private static void checkName(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("the name is empty");
        }
        if (name.length() > MAX_NAME_BYTES || name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("the name is longer than " + MAX_NAME_BYTES + " bytes");
        }
        int control = firstControlCharacter(name);
        if (control >= 0) {
            throw new IllegalArgumentException("the name has a control character at position " + (control + 1));
        }
    }
}
