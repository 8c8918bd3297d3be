package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FieldValue;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one value out of events, as an object that can name a group. Arrays and whole records are none. */
final class FieldPicker {
    /** The context values, named as in filters. */
    static final List<String> CONTEXT = List.of("$thread", "$tid", "$trace_id");

    /** Thousands of values are kept, so text is truncated. Values that differ only past this length count as one. */
    static final int MAX_TEXT_CHARS = 200;

    private final String name;
    private final FieldValue field;
    private @Nullable Object value;

    FieldPicker(String name) {
        this.name = name;
        field = new FieldValue(name);
    }

    /** Says whether the event that the cursor is at has the value. */
    boolean pick(EventCursor event) {
        switch (name) {
            case "$thread" -> value = Labels.thread(event.threadId(), event.threadName());
            case "$tid" -> value = event.threadId();
            case "$trace_id" -> value = Labels.traceId(event.traceIdHigh(), event.traceIdLow());
            default -> {
                FieldValue.Kind kind = field.read(event);
                String text = field.text();
                value = text != null ? shortened(text) : boxed(kind);
                return value != null || kind == FieldValue.Kind.NULL;
            }
        }
        return true;
    }

    /** Whether it takes what every event has, such as the thread, and not a field. */
    boolean isContext() {
        return CONTEXT.contains(name);
    }

    /** A {@link Number}, {@link Boolean}, {@link Duration}, {@link String} or null. */
    @Nullable
    Object value() {
        return value;
    }

    private @Nullable Object boxed(FieldValue.Kind kind) {
        long integer = field.integer();
        return switch (kind) {
            case SIGNED -> integer;
            case UNSIGNED -> integer < 0 ? new BigInteger(Long.toUnsignedString(integer)) : Long.valueOf(integer);
            case BINARY32 -> (float) field.real();
            case BINARY64 -> field.real();
            case BOOLEAN -> integer != 0;
            case DURATION -> field.duration();
            case ABSENT, NULL, TEXT, BYTES, COMPOUND -> null;
        };
    }

    private static String shortened(String text) {
        if (text.length() <= MAX_TEXT_CHARS) {
            return text;
        }
        return text.substring(0, MAX_TEXT_CHARS - (Character.isLowSurrogate(text.charAt(MAX_TEXT_CHARS)) ? 1 : 0))
                + "…";
    }
}
