package dev.ringmark.analysis.sql.staging;

/** What a staged column holds. The numbers are Parquet's {@code Type} and {@code ConvertedType}. */
public enum StagedType {
    SIGNED("BIGINT", 2, -1),
    UNSIGNED("UBIGINT", 2, 14),
    /** Passed as its raw bits. */
    DOUBLE("DOUBLE", 5, -1),
    TEXT("VARCHAR", 6, 0),
    /** Text with few distinct values, which are given as strings and stored once. */
    LABEL("VARCHAR", 6, 0),
    BYTES("BLOB", 6, -1);

    final int physical;

    /** Negative if it has none. */
    final int converted;

    private final String sql;

    StagedType(String sql, int physical, int converted) {
        this.sql = sql;
        this.physical = physical;
        this.converted = converted;
    }

    /** What DuckDB reads it as. */
    public String sql() {
        return sql;
    }
}
