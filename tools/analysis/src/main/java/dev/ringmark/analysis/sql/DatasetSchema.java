package dev.ringmark.analysis.sql;

import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The tables of a Parquet dataset. Unlike those of a query they must fit the files of earlier exports, so no type is
 * ever widened: a field that comes with another type gets another column.
 */
final class DatasetSchema {
    static final String TIME_NS = "time_ns";

    private static final List<String> RESERVED = Stream.concat(
                    Stream.of("time", TIME_NS, "event", "date"),
                    Stream.concat(Schema.SPAN.stream(), Schema.ORIGIN.stream()).map(Column::name))
            .toList();

    private DatasetSchema() {}

    /** The table of losses, and then one for each event name. New columns are added to {@code columnNames}. */
    static List<Table> of(List<EventDefinition> definitions, Map<String, Map<String, String>> columnNames) {
        List<Table> tables = new ArrayList<>(List.of(new Table(0, Table.Kind.LOSSES, "", "", "", Schema.LOSS)));
        Map<String, List<EventDefinition>> byName = new TreeMap<>();
        definitions.forEach(definition -> byName.computeIfAbsent(definition.name(), name -> new ArrayList<>())
                .add(definition));
        byName.forEach((event, ofEvent) -> tables.add(new Table(
                tables.size(),
                Table.Kind.ONE_EVENT,
                "",
                "",
                event,
                columnsOf(ofEvent, columnNames.computeIfAbsent(event, first -> new TreeMap<>())))));
        return tables;
    }

    private static List<Column> columnsOf(List<EventDefinition> definitions, Map<String, String> names) {
        Map<String, Column> wanted = new LinkedHashMap<>();
        definitions.forEach(definition -> addTo(wanted, definition.fields(), ColumnSource.ONE_FIELD));
        definitions.forEach(definition -> addTo(wanted, definition.context(), ColumnSource.ONE_CONTEXT_FIELD));
        UniqueNames taken = new UniqueNames();
        RESERVED.forEach(taken::take);
        names.values().forEach(taken::take);
        // Those whose own name is free come first, so that no numbered name takes it.
        wanted.forEach(
                (id, column) -> names.computeIfAbsent(id, first -> taken.take(column.name()) ? column.name() : null));
        List<Column> columns = new ArrayList<>(List.of(ColumnSource.TIME.column()));
        wanted.forEach((id, column) -> {
            String prefix = column.source() == ColumnSource.ONE_CONTEXT_FIELD
                    ? "context_"
                    : RESERVED.contains(UniqueNames.fold(column.name())) ? "field_" : "";
            String name = names.computeIfAbsent(id, clashing -> taken.takeLike(prefix + column.name()));
            columns.add(new Column(name, column.type(), column.source(), column.fieldKey(), ""));
        });
        columns.addAll(Schema.SPAN);
        columns.add(Schema.operationColumn(
                names.computeIfAbsent(Schema.OPERATION, first -> Schema.takeOperationName(taken))));
        columns.addAll(Schema.ORIGIN);
        return columns;
    }

    private static void addTo(Map<String, Column> columns, List<Field> fields, ColumnSource source) {
        List<String> keys = Column.keys(fields);
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            String key = Column.typedKey(keys.get(i), field);
            ValueType type = field.type() == ValueType.Simple.INSTANT ? field.type() : portable(field.type());
            columns.putIfAbsent(
                    (source == ColumnSource.ONE_FIELD ? "field " : "context ") + key,
                    new Column(UniqueNames.usable(field.name()), ColumnType.of(type), source, key, ""));
        }
    }

    /** Spark reads neither Parquet's UUID nor its times in nanoseconds. */
    private static ValueType portable(ValueType type) {
        if (type instanceof ValueType.Array array) {
            return new ValueType.Array(portable(array.element()));
        } else if (type instanceof ValueType.Struct struct) {
            return new ValueType.Struct(struct.fields().stream()
                    .map(field -> new Field(field.name(), portable(field.type()), field.unit()))
                    .toList());
        }
        return type == ValueType.Simple.UUID || type == ValueType.Simple.INSTANT ? ValueType.Simple.TEXT : type;
    }
}
