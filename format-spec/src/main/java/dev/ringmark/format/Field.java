package dev.ringmark.format;

/**
 * One value of an event, under the name that readers show.
 *
 * @param unit empty if it has none
 * @param inOperation whether its value tells the operations of a span apart
 */
public record Field(String name, FieldType type, String unit, boolean inOperation) {
    public static final int MAX_UNIT_CHARS = 32;

    public Field {
        if (unit.length() > MAX_UNIT_CHARS || EventType.firstControlCharacter(unit) >= 0) {
            throw new IllegalArgumentException(
                    "the unit of " + name + " must have at most " + MAX_UNIT_CHARS + " characters, all printable");
        }
    }

    public Field(String name, FieldType type, String unit) {
        this(name, type, unit, false);
    }

    public Field(String name, FieldType type) {
        this(name, type, "");
    }
}
