package dev.ringmark.spi;

import dev.ringmark.Level;
import dev.ringmark.Marker;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Records log messages without formatting them, for the appenders. Unlike the rest of this package it keeps its
 * signatures, since an appender's jar may be older than this one.
 *
 * <p>Numbers stay numbers, so there is a marker for each level and list of argument types, defined at its first use.
 */
public final class LogEvents {
    /** The appender formats a message with more itself. */
    public static final int MAX_ARGUMENTS = 16;

    /** For templates with {@code {}}. */
    public static final LogEvents ANCHORED = new LogEvents("");

    /** For templates with {@code {0}}. */
    public static final LogEvents NUMBERED = new LogEvents(" (MessageFormat)");

    /** Past this many markers, a new list of types is recorded as texts. */
    private static final int MAX_SHAPES = 1024;

    private static final int TEXT = 1;
    private static final int INTEGER = 2;
    private static final int REAL = 3;
    private static final int TYPE_BITS = 2;
    private static final int SEVERITY_BITS = 3;
    private static final @Nullable Object[] NONE = {};

    /** The last part of an event's name. */
    public enum Severity {
        TRACE(Level.DEBUG),
        DEBUG(Level.DEBUG),
        INFO(Level.INFO),
        WARN(Level.WARN),
        ERROR(Level.ERROR),
        FATAL(Level.ERROR);

        private final Level level;

        Severity(Level level) {
            this.level = level;
        }
    }

    private record Shape(long key, Marker marker, boolean allText) {}

    private final String style;

    /** A hash table that is at most a third full. A race only has a marker defined again, which gives the same one. */
    private final @Nullable Shape[] shapes = new Shape[4 * MAX_SHAPES];

    private int shapeCount;

    private LogEvents(String style) {
        this.style = style;
    }

    /** Lets recordings and {@code ringmark list} know the names before anything is logged. */
    public void declare() {
        for (Severity severity : Severity.values()) {
            var unused = isEnabled(severity, NONE);
        }
    }

    /** Ask this first: {@link #write} takes the text of its arguments in any case. */
    public boolean isEnabled(Severity severity, @Nullable Object @Nullable [] arguments) {
        return shapeOf(severity, arguments == null || arguments.length > MAX_ARGUMENTS ? NONE : arguments)
                .marker()
                .enabled();
    }

    /**
     * Takes the text of what is no number now, since it may change later.
     *
     * @param arguments at most {@link #MAX_ARGUMENTS}
     * @param mdc from {@link #pairs}
     */
    public void write(
            Severity severity,
            @Nullable String logger,
            @Nullable String template,
            @Nullable Object @Nullable [] arguments,
            @Nullable String mdc,
            @Nullable Throwable thrown) {
        @Nullable Object[] given = arguments == null ? NONE : arguments;
        Shape shape = shapeOf(severity, given);
        String stack = thrown == null ? null : LogTexts.of(thrown);
        if (given.length == 0) {
            shape.marker().mark(logger, template, mdc, stack);
            return;
        }
        @Nullable Object[] fields = new Object[given.length + 4];
        fields[0] = logger;
        fields[1] = template;
        for (int i = 0; i < given.length; i++) {
            fields[i + 2] = shape.allText() || typeOf(given[i]) == TEXT ? LogTexts.ofArgument(given[i]) : given[i];
        }
        fields[given.length + 2] = mdc;
        fields[given.length + 3] = stack;
        shape.marker().mark((Object) fields);
    }

    /** Adds {@code key=value} to a list of them, or to null for none. */
    public static String pair(@Nullable String before, @Nullable String key, @Nullable Object value) {
        return (before == null ? "" : before + ", ") + key + "=" + LogTexts.ofArgument(value);
    }

    /** Null if there are none. */
    public static @Nullable String pairs(@Nullable Map<String, ?> context) {
        if (context == null || context.isEmpty()) {
            return null;
        }
        StringJoiner pairs = new StringJoiner(", ");
        context.forEach((key, value) -> pairs.add(pair(null, key, value)));
        return pairs.toString();
    }

    private Shape shapeOf(Severity severity, @Nullable Object[] arguments) {
        long types = 0;
        for (int i = arguments.length - 1; i >= 0; i--) {
            types = types << TYPE_BITS | typeOf(arguments[i]);
        }
        Shape shape = shapes[slotOf(keyOf(severity, types))];
        if (shape != null && shape.key() == keyOf(severity, types)) {
            return shape;
        }
        long allText = 0x5555_5555L >>> (TYPE_BITS * (MAX_ARGUMENTS - arguments.length));
        long chosen = shapeCount < MAX_SHAPES ? types : allText;
        shape = shapes[slotOf(keyOf(severity, chosen))];
        return shape != null && shape.key() == keyOf(severity, chosen)
                ? shape
                : define(severity, chosen, chosen == allText);
    }

    private Shape define(Severity severity, long types, boolean allText) {
        StringBuilder format = new StringBuilder("logger %s template %s");
        int position = 1;
        for (long rest = types; rest != 0; rest >>>= TYPE_BITS) {
            long type = rest & ((1 << TYPE_BITS) - 1);
            format.append(" arg").append(position++).append(type == TEXT ? " %s" : type == INTEGER ? " %ld" : " %f");
        }
        String name = "log:" + severity.name().toLowerCase(Locale.ROOT);
        Shape shape = new Shape(
                keyOf(severity, types),
                Marker.define(name, format + " mdc %s thrown %s" + style, severity.level),
                allText);
        synchronized (shapes) {
            int slot = slotOf(shape.key());
            shapeCount += shapes[slot] == null ? 1 : 0;
            shapes[slot] = shape;
        }
        return shape;
    }

    private int slotOf(long key) {
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & (shapes.length - 1);
        for (Shape other = shapes[slot]; other != null && other.key() != key; other = shapes[slot]) {
            slot = (slot + 1) & (shapes.length - 1);
        }
        return slot;
    }

    @SuppressWarnings("EnumOrdinal") // Only a key in memory.
    private static long keyOf(Severity severity, long types) {
        return types << SEVERITY_BITS | severity.ordinal();
    }

    /** A {@code Float} would gain digits as a {@code double}. */
    private static int typeOf(@Nullable Object argument) {
        if (argument instanceof Long
                || argument instanceof Integer
                || argument instanceof Short
                || argument instanceof Byte) {
            return INTEGER;
        }
        return argument instanceof Double ? REAL : TEXT;
    }
}
