package dev.ringmark.analysis.sql;

import java.util.Set;

/** A column of a result, whose values are formatted as text. */
record ResultColumn(String name, Kind kind) {
    enum Kind {
        /** Digits, or {@code NaN}, {@code Infinity} or {@code -Infinity}. */
        NUMBER,
        BOOLEAN,
        /** Valid JSON on one line, which is safe on a terminal. */
        JSON,
        TEXT;

        private static final Set<String> NUMBERS = Set.of(
                "TINYINT",
                "SMALLINT",
                "INTEGER",
                "BIGINT",
                "HUGEINT",
                "UTINYINT",
                "USMALLINT",
                "UINTEGER",
                "UBIGINT",
                "UHUGEINT",
                "BIGNUM",
                "FLOAT",
                "DOUBLE");

        static Kind of(String sqlType) {
            if (sqlType.equals("JSON")
                    || sqlType.endsWith("]")
                    || sqlType.matches("(?s)(STRUCT|MAP|UNION|VARIANT)\\b.*")) {
                return JSON;
            }
            if (NUMBERS.contains(sqlType) || sqlType.startsWith("DECIMAL")) {
                return NUMBER;
            }
            return sqlType.equals("BOOLEAN") ? BOOLEAN : TEXT;
        }
    }
}
