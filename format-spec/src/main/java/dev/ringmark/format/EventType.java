package dev.ringmark.format;

import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * What the events of one definition have in common. It is written once, in the metadata.
 *
 * @param id the even event id; see {@link EventLayout#WITH_THREAD_NAME} for the odd one after it
 * @param format the marker's format string
 */
public record EventType(int id, String name, String format, List<Field> fields) {
    /** Bounds what a service that builds event names from data can take up. */
    public static final int MAX_TYPES = 65_536;

    public static final int MAX_NAME_BYTES = 255;
    public static final int MAX_FIELDS = 64;

    public EventType {
        fields = List.copyOf(fields);
        if (id < 0 || id >= idOf(MAX_TYPES) || (id & EventLayout.WITH_THREAD_NAME) != 0) {
            throw new IllegalArgumentException("an event id is even and below " + idOf(MAX_TYPES) + ", not " + id);
        }
        checkName(name);
        if (format.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("the format holds a NUL character");
        }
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

    /** The id of the type that is defined after {@code earlierTypes} others. */
    public static int idOf(int earlierTypes) {
        return 2 * earlierTypes;
    }

    private static void checkName(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("the name is empty");
        }
        if (name.length() > MAX_NAME_BYTES || name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("the name is longer than " + MAX_NAME_BYTES + " bytes");
        }
        for (int i = 0; i < name.length(); i++) {
            if (Character.isISOControl(name.charAt(i))) {
                throw new IllegalArgumentException("the name has a control character at position " + (i + 1));
            }
        }
    }
}
