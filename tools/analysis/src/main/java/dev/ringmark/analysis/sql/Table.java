package dev.ringmark.analysis.sql;

import java.util.List;

/**
 * A table that traces can fill.
 *
 * @param index its place in the schema
 * @param plainName another name, which needs no quotes and suits a file
 * @param event the name of the event whose table it is, or the empty string
 */
record Table(int index, Kind kind, String name, String plainName, String event, List<Column> columns) {
    enum Kind {
        EVENTS,
        SPANS,
        LOSSES,
        ONE_EVENT
    }
}
