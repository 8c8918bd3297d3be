package dev.ringmark.analysis.sql;

import java.util.Locale;

/** Where a column's values come from. All but the last two are also the column's name. */
enum ColumnSource {
    TIME(ColumnType.TIME),
    NAME(ColumnType.LABEL),
    LEVEL(ColumnType.LABEL),
    FIELDS(ColumnType.JSON),
    CONTEXT(ColumnType.JSON),
    END_TIME(ColumnType.TIME),
    DURATION_NS(ColumnType.INTEGER),
    FAILURE(ColumnType.TEXT),
    SPAN_ID(ColumnType.TEXT),
    OPERATION(ColumnType.TEXT),
    SPAN_PHASE(ColumnType.LABEL),
    HOST(ColumnType.LABEL),
    SERVICE(ColumnType.LABEL),
    PID(ColumnType.INTEGER),
    THREAD(ColumnType.LABEL),
    TID(ColumnType.INTEGER),
    CPU(ColumnType.INTEGER),
    TRACE_ID(ColumnType.TEXT),
    STACK(ColumnType.TEXT_LIST),
    SINCE(ColumnType.TIME),
    EVENTS(ColumnType.INTEGER),
    PACKETS(ColumnType.INTEGER),
    CAUSE(ColumnType.LABEL),
    SKIPPED(ColumnType.BOOLEAN),
    ONE_FIELD(ColumnType.JSON),
    ONE_CONTEXT_FIELD(ColumnType.JSON);

    @SuppressWarnings("ImmutableEnumChecker") // A record of a string and an enum.
    private final ColumnType type;

    ColumnSource(ColumnType type) {
        this.type = type;
    }

    Column column() {
        return new Column(name().toLowerCase(Locale.ROOT), type, this, "", this == DURATION_NS ? "ns" : "");
    }

    /**
     * Whether a span takes it from its end event, if it has one. A beginning is stamped a little after the span starts.
     */
    boolean isKnownAtEnd() {
        return this == TIME || this == END_TIME || this == DURATION_NS || this == FAILURE;
    }
}
