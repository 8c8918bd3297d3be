package dev.ringmark.format.marker;

import dev.ringmark.format.Field;

/**
 * One {@code %} conversion of a format: the field that it stores, and how the value is shown.
 *
 * @param textBefore the literal text since the previous conversion, with {@code %%} and {@code %n} resolved
 * @param flags any of {@code -+ 0#,('}, as written
 * @param width the least width, or {@link #NONE}
 * @param precision the number after the point, or {@link #NONE}
 * @param letter the conversion character
 * @param statesType whether it has a length or a stored type
 */
public record Conversion(
        String textBefore, Field field, String flags, int width, int precision, char letter, boolean statesType) {
    public static final int NONE = -1;
}
