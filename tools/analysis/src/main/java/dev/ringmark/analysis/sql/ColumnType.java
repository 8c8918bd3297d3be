package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.staging.StagedType;
import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.ValueType;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * A column's type. Queries and exported files depend on this mapping, so it must stay as it is.
 *
 * @param sql what queries see
 * @param storage how values are loaded
 */
record ColumnType(String sql, Storage storage) {
    enum Storage {
        SIGNED("BIGINT", StagedType.SIGNED),
        UNSIGNED("UBIGINT", StagedType.UNSIGNED),
        /** Not HUGEINT, which Parquet files hold as a double. */
        SIGNED_OR_UNSIGNED("DECIMAL(20,0)", StagedType.TEXT),
        FLOAT("FLOAT", StagedType.DOUBLE),
        DOUBLE("DOUBLE", StagedType.DOUBLE),
        BOOLEAN("BOOLEAN", StagedType.SIGNED),
        TEXT("VARCHAR", StagedType.TEXT),
        LABEL("VARCHAR", StagedType.LABEL),
        UUID("UUID", StagedType.TEXT),
        TIME("TIMESTAMP_NS", StagedType.SIGNED),
        BYTES("BLOB", StagedType.BYTES),
        /** Lists and structures too. */
        JSON("JSON", StagedType.TEXT);

        final StagedType staged;
        private final String sql;

        Storage(String sql, StagedType staged) {
            this.sql = sql;
            this.staged = staged;
        }
    }

    static final ColumnType INTEGER = of(Storage.SIGNED);
    static final ColumnType BOOLEAN = of(Storage.BOOLEAN);
    static final ColumnType TEXT = of(Storage.TEXT);
    static final ColumnType LABEL = of(Storage.LABEL);
    static final ColumnType TIME = of(Storage.TIME);
    static final ColumnType JSON = of(Storage.JSON);
    static final ColumnType TEXT_LIST = new ColumnType("VARCHAR[]", Storage.JSON);

    private static final Set<Storage> INTEGERS = Set.of(Storage.SIGNED, Storage.UNSIGNED, Storage.SIGNED_OR_UNSIGNED);

    /** Narrow integers are widened, so that arithmetic does not overflow and a field can grow without a new type. */
    static ColumnType of(ValueType type) {
        if (type instanceof ValueType.Int integer) {
            return integer.signed() || integer.bits() < Long.SIZE ? INTEGER : of(Storage.UNSIGNED);
        }
        if (type instanceof ValueType.Real real) {
            return of(real.bits() == Float.SIZE ? Storage.FLOAT : Storage.DOUBLE);
        }
        if (type instanceof ValueType.Array array) {
            return new ColumnType(inner(array.element()) + "[]", Storage.JSON);
        }
        if (type instanceof ValueType.Struct struct) {
            return of(struct);
        }
        return switch ((ValueType.Simple) type) {
            case BOOLEAN -> BOOLEAN;
            case TEXT, ENUMERATION -> TEXT;
            case UUID -> of(Storage.UUID);
            case INSTANT -> TIME;
            case DURATION -> INTEGER;
            case BYTES -> of(Storage.BYTES);
            case ANY -> JSON;
        };
    }

    /** The type for a field that has this type in one definition, and the other in another. */
    ColumnType widen(ColumnType other) {
        if (sql.equals(other.sql)) {
            return this;
        }
        if (INTEGERS.contains(storage) && INTEGERS.contains(other.storage)) {
            return of(Storage.SIGNED_OR_UNSIGNED);
        }
        if (isNumber() && other.isNumber()) {
            return of(Storage.DOUBLE);
        }
        return storage == Storage.JSON || other.storage == Storage.JSON ? JSON : TEXT;
    }

    /** The SQL expression that converts a stored column to this type. */
    String reading(String column) {
        return switch (storage) {
            case JSON -> column + "::JSON::" + sql;
            case TIME -> "make_timestamp_ns(" + column + ")";
            default -> column + "::" + sql;
        };
    }

    private boolean isNumber() {
        return INTEGERS.contains(storage) || storage == Storage.FLOAT || storage == Storage.DOUBLE;
    }

    private static ColumnType of(Storage storage) {
        return new ColumnType(storage.sql, storage);
    }

    /** SQL has no empty structure, and none whose members differ only by case. */
    private static ColumnType of(ValueType.Struct struct) {
        UniqueNames names = new UniqueNames();
        StringJoiner members = new StringJoiner(", ", "STRUCT(", ")");
        for (Field field : struct.fields()) {
            if (field.name().isEmpty() || !names.take(field.name())) {
                return JSON;
            }
            members.add(UniqueNames.identifier(field.name()) + " " + inner(field.type()));
        }
        return struct.fields().isEmpty() ? JSON : new ColumnType(members.toString(), Storage.JSON);
    }

    /** JSON cannot hold bytes, so they stay hex digits. */
    private static String inner(ValueType type) {
        return type == ValueType.Simple.BYTES ? TEXT.sql : of(type).sql;
    }
}
