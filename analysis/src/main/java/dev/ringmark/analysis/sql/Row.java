package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.ColumnType.Storage;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.UUID;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** The values of one row on their way to the database. Each is null until it is set. */
final class Row {
    private static final int OVERHEAD_BYTES = 64;
    private static final int BYTES_PER_VALUE = 16;

    /** Stands in {@link #objects} for a value that is in {@link #numbers}. */
    private enum Bits {
        SIGNED,
        UNSIGNED
    }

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
    void setInteger(int column, long value, boolean signed) {
        numbers[column] = value;
        objects[column] = signed ? Bits.SIGNED : Bits.UNSIGNED;
    }

    void setReal(int column, double value) {
        setInteger(column, Double.doubleToRawLongBits(value), true);
    }

    void setText(int column, @Nullable String text) {
        objects[column] = text;
    }

    /** For a column of text, they must be valid UTF-8. */
    void setBytes(int column, byte[] bytes) {
        objects[column] = bytes;
    }

    void setUuid(int column, UUID value) {
        objects[column] = value;
    }

    void clear() {
        Arrays.fill(objects, null);
    }

    Row copy() {
        return new Row(numbers.clone(), objects.clone());
    }

    /** An estimate of what keeping it takes. */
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

    void appendTo(DuckDBAppender out, Storage[] storages) throws SQLException {
        for (int i = 0; i < storages.length; i++) {
            Object value = objects[i];
            if (value == null) {
                out.appendNull();
            } else if (value instanceof Bits bits) {
                appendNumber(out, storages[i], numbers[i], bits);
            } else if (value instanceof String text) {
                out.append(text);
            } else if (value instanceof byte[] bytes) {
                out.append(bytes);
            } else {
                out.append((UUID) value);
            }
        }
    }

    private static void appendNumber(DuckDBAppender out, Storage storage, long value, Bits bits) throws SQLException {
        switch (storage) {
            case TIME -> out.appendEpochNanos(value);
            case BOOLEAN -> out.append(value != 0);
            case FLOAT -> out.append((float) Double.longBitsToDouble(value));
            case DOUBLE -> out.append(Double.longBitsToDouble(value));
            case SIGNED_OR_UNSIGNED -> out.appendDecimal(value, bits == Bits.SIGNED && value < 0 ? -1 : 0);
            default -> out.append(value);
        }
    }
}
