package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.staging.StagedFile;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of one row, before they are written to the database. Each is null until it is set. */
final class Row {
    private static final int OVERHEAD_BYTES = 64;
    private static final int BYTES_PER_VALUE = 16;
    private static final int EMPTY_OBJECT_BYTES = 2;

    /** Stands in {@link #objects} for a value that is in {@link #numbers}. */
    private static final Object NUMBER = new Object();

    private final long[] numbers;
    private final @Nullable Object[] objects;

    Row(int columns) {
        this(new long[columns], new Object[columns]);
    }

    private Row(long[] numbers, @Nullable Object[] objects) {
        this.numbers = numbers;
        this.objects = objects;
    }

    /** Also for a boolean as 0 or 1, and a time in nanoseconds. */
    void setInteger(int column, long value) {
        numbers[column] = value;
        objects[column] = NUMBER;
    }

    void setReal(int column, double value) {
        setInteger(column, Double.doubleToRawLongBits(value));
    }

    void setText(int column, @Nullable String text) {
        objects[column] = text;
    }

    /** For a column of text, they must be valid UTF-8. */
    void setBytes(int column, byte[] bytes) {
        objects[column] = bytes;
    }

    /** Appends the members of a JSON object to those of the one that the column has, if it has one. */
    void addMembers(int column, byte[] object) {
        if (objects[column] instanceof byte[] first && first.length > EMPTY_OBJECT_BYTES) {
            // The first object's closing brace and the second's opening brace are replaced by a comma.
            byte[] both = Arrays.copyOf(first, first.length + object.length - 1);
            System.arraycopy(object, 0, both, first.length - 1, object.length);
            both[first.length - 1] = ',';
            objects[column] = both;
        } else {
            objects[column] = object;
        }
    }

    /** Appends to the column's text, after a space if it has any. Empty text leaves it as it is. */
    void addWords(int column, String words) {
        if (!words.isEmpty()) {
            objects[column] = objects[column] instanceof String first ? first + " " + words : words;
        }
    }

    void clear() {
        Arrays.fill(objects, null);
    }

    Row copy() {
        return new Row(numbers.clone(), objects.clone());
    }

    /** An estimate of its retained heap size. */
    long heapBytes() {
        long bytes = OVERHEAD_BYTES + (long) BYTES_PER_VALUE * numbers.length;
        for (Object value : objects) {
            if (value instanceof byte[] array) {
                bytes += BYTES_PER_VALUE + array.length;
            } else if (value instanceof String text) {
                bytes += BYTES_PER_VALUE + text.length();
            }
        }
        return bytes;
    }

    void addTo(StagedFile out) {
        for (int i = 0; i < objects.length; i++) {
            Object value = objects[i];
            if (value == null) {
                out.addNull();
            } else if (value instanceof String text) {
                out.add(text);
            } else if (value instanceof byte[] bytes) {
                out.add(bytes);
            } else {
                out.add(numbers[i]);
            }
        }
    }
}
