package dev.ringmark.analysis.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.sql.ColumnType.Storage;
import dev.ringmark.analysis.text.JsonText;
import dev.ringmark.analysis.text.JsonValues;
import dev.ringmark.analysis.text.Reals;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.ValueVisitor;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts an event's fields into their columns of a row, in the form that each column stores. */
final class FieldValues implements ValueVisitor {
    /** In place of a column, for a field that is not loaded. */
    static final int NOWHERE = -1;

    /** The last times that DuckDB does not treat as infinite, and can still format. */
    private static final long MAX_TIME_NS = Long.MAX_VALUE - 1;

    private static final long MIN_TIME_NS =
            Instant.parse("1677-09-22T00:00:00Z").getEpochSecond() * 1_000_000_000L;

    private final JsonText text = new JsonText();
    private final JsonValues json = text.values();
    private Row row = new Row(0);
    private int[] columns = {};
    private Storage[] storages = {};
    private int nextField;
    private int depth;
    private int column;

    /** Null while a field is being skipped. */
    private @Nullable Storage storage;

    /** Prepares for one event, whose field {@code i} goes to {@code columns[i]}. */
    FieldValues into(Row row, int[] columns, Storage[] storages) {
        this.row = row;
        this.columns = columns;
        this.storages = storages;
        nextField = 0;
        return this;
    }

    /** Keeps a time within the years 1677 to 2262, which is all that nanoseconds in 64 bits can hold. */
    static long clampTime(long epochNs) {
        return Math.max(MIN_TIME_NS, Math.min(MAX_TIME_NS, epochNs));
    }

    /** Replaces bytes that are not UTF-8 with U+FFFD. */
    static byte[] validUtf8(byte[] bytes, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            if (bytes[i] < 0) {
                return new String(bytes, offset, length, UTF_8).getBytes(UTF_8);
            }
        }
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    @Override
    public void name(String name) {
        if (depth == 0) {
            column = columns[nextField++];
            storage = column == NOWHERE ? null : storages[column];
        } else if (storage != null) {
            json.name(name);
        }
    }

    @Override
    public void integer(long value, boolean signed) {
        if (storage == Storage.JSON) {
            json.integer(value, signed);
            endJson();
        } else if (storage == Storage.TEXT || storage == Storage.SIGNED_OR_UNSIGNED) {
            row.setText(column, signed ? Long.toString(value) : Long.toUnsignedString(value));
        } else if (storage == Storage.DOUBLE) {
            row.setReal(column, signed || value >= 0 ? (double) value : 2 * (double) (value >>> 1 | (value & 1)));
        } else if (storage != null) {
            row.setInteger(column, value);
        }
    }

    @Override
    public void binary32(float value) {
        if (storage == Storage.JSON) {
            json.binary32(value);
            endJson();
        } else {
            real(value, true);
        }
    }

    @Override
    public void binary64(double value) {
        if (storage == Storage.JSON) {
            json.binary64(value);
            endJson();
        } else {
            real(value, false);
        }
    }

    @Override
    public void bool(boolean value) {
        if (storage == Storage.JSON) {
            json.bool(value);
            endJson();
        } else if (storage == Storage.TEXT) {
            row.setText(column, Boolean.toString(value));
        } else if (storage != null) {
            row.setInteger(column, value ? 1 : 0);
        }
    }

    @Override
    public void label(String label) {
        if (storage == Storage.JSON) {
            json.label(label);
            endJson();
        } else if (storage != null) {
            row.setText(column, label);
        }
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (storage == Storage.JSON) {
            json.text(bytes, offset, length);
            endJson();
        } else if (storage != null) {
            row.setBytes(column, validUtf8(bytes, offset, length));
        }
    }

    @Override
    public void nullValue() {
        if (depth > 0 && storage != null) {
            json.nullValue();
        }
    }

    @Override
    public void uuid(long high, long low) {
        if (storage != null) {
            label(new UUID(high, low).toString());
        }
    }

    @Override
    public void instant(long epochSeconds, int nanos) {
        long epochNs = clampTime(toNanos(epochSeconds, nanos));
        if (storage == Storage.TIME) {
            row.setInteger(column, epochNs);
        } else if (storage != null) {
            label(Timestamps.format(epochNs));
        }
    }

    @Override
    public void duration(long seconds, int nanos) {
        integer(toNanos(seconds, nanos), true);
    }

    @Override
    public void bytes(byte[] bytes, int offset, int length, long cut) {
        if (storage == Storage.BYTES) {
            row.setBytes(column, Arrays.copyOfRange(bytes, offset, offset + length));
        } else if (storage != null) {
            label(HexFormat.of().formatHex(bytes, offset, offset + length));
        }
    }

    @Override
    public void beginStruct() {
        depth++;
        if (storage != null) {
            json.beginStruct();
        }
    }

    @Override
    public void endStruct() {
        depth--;
        if (storage != null) {
            json.endStruct();
            endJson();
        }
    }

    @Override
    public void beginArray() {
        depth++;
        if (storage != null) {
            json.beginArray();
        }
    }

    /** A typed list has no place for the count of truncated items. */
    @Override
    public void endArray(long cut) {
        depth--;
        if (storage != null) {
            json.endArray(0);
            endJson();
        }
    }

    private void real(double value, boolean binary32) {
        if (storage == Storage.TEXT) {
            row.setText(column, Reals.shortest(value, binary32));
        } else if (storage != null) {
            row.setReal(column, value);
        }
    }

    private void endJson() {
        if (depth == 0) {
            row.setBytes(column, text.take());
        }
    }

    private static long toNanos(long seconds, int nanos) {
        try {
            return Math.addExact(Math.multiplyExact(seconds, Timestamps.NS_PER_SECOND), nanos);
        } catch (ArithmeticException e) {
            return seconds < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
    }
}
