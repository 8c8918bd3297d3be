package dev.ringmark.spi;

import dev.ringmark.Level;
import dev.ringmark.Marker;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records log messages without formatting them, for the appenders. Unlike the rest of this package it keeps its
 * signatures, since an appender's jar may be older than this one.
 *
 * <p>Numbers stay numbers, so there is a marker for each level and list of argument types, defined at its first use.
 */
public final class LogEvents {
    /** With more arguments than this, the appender formats the message itself. */
    public static final int MAX_ARGUMENTS = 16;

    /** For templates with {@code {}}. */
    public static final LogEvents ANCHORED = new LogEvents("");

    /** For templates with {@code {0}}. */
    public static final LogEvents NUMBERED = new LogEvents(" (MessageFormat)");

    /** Past this many markers, a new list of argument types is recorded with every argument as text. */
    private static final int MAX_SHAPES = 1024;

    private static final int TEXT = 1;
    private static final int INTEGER = 2;
    private static final int REAL = 3;
    private static final int TYPE_BITS = 2;
    private static final long ALL_TEXT = 0x5555_5555L;

    /** A key has the severity in its lowest three bits, then these two flags, then the arguments' types. */
    private static final int HAS_MDC = 8;

    private static final int HAS_THROWN = 16;
    private static final int OTHER_BITS = 5;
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

    private record Shape(long key, Marker marker, boolean allText) {
        @Nullable
        Object stored(@Nullable Object argument) {
            return allText || typeOf(argument) == TEXT ? LogTexts.ofArgument(argument) : argument;
        }
    }

    private final String style;

    /** An open-addressing hash table, under half full. A race only redefines a marker, which returns the same one. */
    private final @Nullable Shape[] shapes = new Shape[4 * MAX_SHAPES];

    private int shapeCount;

    private LogEvents(String style) {
        this.style = style;
    }

    /** Defines a marker for each severity, so that recordings and {@code ringmark list} see them before any logging. */
    public void declare() {
        for (Severity severity : Severity.values()) {
            var unused = isEnabled(severity, NONE, false, false);
        }
    }

    /** Check this first: {@link #write} converts its arguments to text even while the marker is off. */
    public boolean isEnabled(
            Severity severity, @Nullable Object @Nullable [] arguments, boolean hasMdc, boolean hasThrown) {
        @Nullable Object[] given = arguments == null || arguments.length > MAX_ARGUMENTS ? NONE : arguments;
        return shapeOf(severity, given, hasMdc, hasThrown).marker().enabled();
    }

    /**
     * Converts non-numeric arguments to text at once, since they may be mutated later.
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
        Shape shape = shapeOf(severity, given, mdc != null, thrown != null);
        @Nullable Object[] fields = new Object[2 + given.length + (mdc == null ? 0 : 1) + (thrown == null ? 0 : 1)];
        int count = 0;
        fields[count++] = logger;
        fields[count++] = template;
        for (Object argument : given) {
            fields[count++] = shape.stored(argument);
        }
        if (mdc != null) {
            fields[count++] = mdc;
        }
        if (thrown != null) {
            fields[count] = LogTexts.of(thrown);
        }
        shape.marker().mark((Object) fields);
    }

    /** Runs a logging library's formatter, and returns a placeholder if an argument makes it throw. */
    public static @Nullable String formatted(Supplier<@Nullable String> formatter) {
        try {
            return formatter.get();
        } catch (Throwable e) {
            return "[formatting it threw " + e.getClass().getName() + "]";
        }
    }

    /** Appends {@code key=value} to a comma-separated list, which is null while empty. */
    public static String pair(@Nullable String before, @Nullable String key, @Nullable Object value) {
        return (before == null ? "" : before + ", ") + key + "=" + LogTexts.ofArgument(value);
    }

    /** The entries as {@code key=value} pairs, or null if there are none. */
    public static @Nullable String pairs(@Nullable Map<String, ?> context) {
        if (context == null || context.isEmpty()) {
            return null;
        }
        StringJoiner pairs = new StringJoiner(", ");
        context.forEach((key, value) -> pairs.add(pair(null, key, value)));
        return pairs.toString();
    }

    @SuppressWarnings("EnumOrdinal") // Only a key in memory.
    private Shape shapeOf(Severity severity, @Nullable Object[] arguments, boolean hasMdc, boolean hasThrown) {
        long types = 0;
        for (int i = arguments.length - 1; i >= 0; i--) {
            types = (types << TYPE_BITS) | typeOf(arguments[i]);
        }
        long others = severity.ordinal() | (hasMdc ? HAS_MDC : 0) | (hasThrown ? HAS_THROWN : 0);
        Shape shape = find((types << OTHER_BITS) | others);
        if (shape != null) {
            return shape;
        }
        long allText = ALL_TEXT >>> (TYPE_BITS * (MAX_ARGUMENTS - arguments.length));
        long chosen = shapeCount < MAX_SHAPES ? types : allText;
        long key = (chosen << OTHER_BITS) | others;
        shape = find(key);
        return shape != null ? shape : define(severity, key, chosen == allText);
    }

    private @Nullable Shape find(long key) {
        Shape shape = shapes[slotOf(key)];
        return shape != null && shape.key() == key ? shape : null;
    }

    @SuppressWarnings("OrphanedFormatString") // A marker's format, not String.format's.
    private Shape define(Severity severity, long key, boolean allText) {
        StringBuilder format = new StringBuilder("logger %s template %s");
        int position = 1;
        for (long rest = key >>> OTHER_BITS; rest != 0; rest >>>= TYPE_BITS) {
            long type = rest & ((1 << TYPE_BITS) - 1);
            format.append(" arg").append(position++).append(type == TEXT ? " %s" : type == INTEGER ? " %ld" : " %f");
        }
        format.append((key & HAS_MDC) == 0 ? "" : " mdc %s").append((key & HAS_THROWN) == 0 ? "" : " thrown %s");
        String name = "log:" + severity.name().toLowerCase(Locale.ROOT);
        Shape shape = new Shape(key, Marker.define(name, format + style, severity.level), allText);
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

    /** A {@code Float} counts as text, since widening it to {@code double} would add spurious digits. */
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
