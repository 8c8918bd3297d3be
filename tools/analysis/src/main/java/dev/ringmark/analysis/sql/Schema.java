package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.Table.Kind;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Works out the tables of traces from their definitions alone. */
final class Schema {
    /** The last columns of every table of events or spans. */
    static final List<Column> ORIGIN = columns(
            ColumnSource.HOST,
            ColumnSource.SERVICE,
            ColumnSource.PID,
            ColumnSource.THREAD,
            ColumnSource.TID,
            ColumnSource.CPU,
            ColumnSource.TRACE_ID,
            ColumnSource.STACK);

    static final List<Column> SPAN =
            columns(ColumnSource.DURATION_NS, ColumnSource.FAILURE, ColumnSource.END_TIME, ColumnSource.SPAN_ID);

    static final List<Column> LOSS = columns(
            ColumnSource.TIME,
            ColumnSource.SINCE,
            ColumnSource.EVENTS,
            ColumnSource.PACKETS,
            ColumnSource.CAUSE,
            ColumnSource.SKIPPED,
            ColumnSource.HOST,
            ColumnSource.SERVICE,
            ColumnSource.PID);

    static final String OPERATION = ColumnSource.OPERATION.column().name();

    private Schema() {}

    /** The three tables that are always there, then one for each name of an event. */
    static List<Table> of(List<EventDefinition> definitions) {
        List<Table> tables = new ArrayList<>();
        List<Column> event = columns(
                ColumnSource.TIME, ColumnSource.NAME, ColumnSource.FIELDS, ColumnSource.CONTEXT, ColumnSource.LEVEL);
        List<Column> spanPart =
                columns(ColumnSource.SPAN_PHASE, ColumnSource.SPAN_ID, ColumnSource.DURATION_NS, ColumnSource.FAILURE);

        addFixed(tables, Kind.EVENTS, join(event, spanPart, ORIGIN));
        List<Column> span = join(
                columns(ColumnSource.TIME, ColumnSource.NAME, ColumnSource.FIELDS),
                SPAN,
                columns(ColumnSource.OPERATION));
        addFixed(tables, Kind.SPANS, join(span, ORIGIN, List.of()));
        addFixed(tables, Kind.LOSSES, LOSS);

        Map<String, List<EventDefinition>> byName = new TreeMap<>();
        for (EventDefinition definition : definitions) {
            byName.computeIfAbsent(definition.name(), name -> new ArrayList<>()).add(definition);
        }
        UniqueNames taken = new UniqueNames();
        tables.forEach(table -> taken.take(table.name()));
        Map<String, String> names = assign(byName.keySet(), UniqueNames::usable, taken);
        List<String> needingQuotes = names.values().stream()
                .filter(name -> !name.equals(UniqueNames.plain(name)))
                .toList();
        Map<String, String> plainNames = assign(needingQuotes, UniqueNames::plain, taken);
        names.forEach((eventName, name) -> tables.add(new Table(
                tables.size(),
                Kind.ONE_EVENT,
                name,
                plainNames.getOrDefault(name, name),
                eventName,
                columnsOf(byName.getOrDefault(eventName, List.of())))));
        return List.copyOf(tables);
    }

    /** Numeric suffixes are assigned last, so that a generated name never takes a real one. */
    private static Map<String, String> assign(Iterable<String> keys, UnaryOperator<String> wanted, UniqueNames taken) {
        Map<String, String> names = new TreeMap<>();
        for (String key : keys) {
            if (taken.take(wanted.apply(key))) {
                names.put(key, wanted.apply(key));
            }
        }
        for (String key : keys) {
            names.computeIfAbsent(key, clashing -> taken.takeLike(wanted.apply(clashing)));
        }
        return names;
    }

    private static List<Column> columnsOf(List<EventDefinition> definitions) {
        boolean hasSpans = definitions.stream().anyMatch(definition -> definition.spanPart() != null);
        List<Column> first = columns(ColumnSource.TIME);
        List<Column> last = join(hasSpans ? SPAN : List.of(), ORIGIN, List.of());
        List<Column> values = join(
                union(definitions, EventDefinition::fields, ColumnSource.ONE_FIELD),
                union(definitions, EventDefinition::context, ColumnSource.ONE_CONTEXT_FIELD),
                List.of());

        UniqueNames taken = new UniqueNames();
        Set<String> reserved = Set.copyOf(
                join(first, last, List.of()).stream().map(Column::name).toList());
        reserved.forEach(taken::take);
        Map<Integer, String> clashing = new TreeMap<>();
        for (int i = 0; i < values.size(); i++) {
            String name = values.get(i).name();
            if (!taken.take(name)) {
                boolean context = values.get(i).source() == ColumnSource.ONE_CONTEXT_FIELD;
                clashing.put(
                        i,
                        context
                                ? "context_" + name
                                : reserved.contains(UniqueNames.fold(name)) ? "field_" + name : name);
            }
        }
        clashing.forEach((i, wanted) -> {
            Column column = values.get(i);
            values.set(
                    i,
                    new Column(
                            taken.takeLike(wanted), column.type(), column.source(), column.fieldKey(), column.unit()));
        });
        if (hasSpans) {
            last.add(SPAN.size(), operationColumn(takeOperationName(taken)));
        }
        return join(first, values, last);
    }

    /** Unlike the other fixed columns, it leaves its name to a field: {@code operation} is a common one. */
    static String takeOperationName(UniqueNames taken) {
        return taken.take(OPERATION) ? OPERATION : taken.takeLike("span_" + OPERATION);
    }

    static Column operationColumn(String name) {
        return new Column(name, ColumnType.TEXT, ColumnSource.OPERATION, "", "");
    }

    private static List<Column> union(
            List<EventDefinition> definitions, Function<EventDefinition, List<Field>> fieldsOf, ColumnSource source) {
        Map<String, Column> byKey = new LinkedHashMap<>();
        for (EventDefinition definition : definitions) {
            List<Field> fields = fieldsOf.apply(definition);
            List<String> keys = Column.keys(fields);
            for (int i = 0; i < fields.size(); i++) {
                Field field = fields.get(i);
                String unit = field.type() == ValueType.Simple.DURATION ? "ns" : field.unit();
                Column column = new Column(
                        UniqueNames.usable(field.name()), ColumnType.of(field.type()), source, keys.get(i), unit);
                byKey.merge(keys.get(i), column, Schema::widen);
            }
        }
        return List.copyOf(byKey.values());
    }

    private static Column widen(Column one, Column other) {
        String unit = one.unit().equals(other.unit()) ? one.unit() : "";
        return new Column(one.name(), one.type().widen(other.type()), one.source(), one.fieldKey(), unit);
    }

    private static void addFixed(List<Table> tables, Kind kind, List<Column> columns) {
        String name = kind.name().toLowerCase(Locale.ROOT);
        tables.add(new Table(tables.size(), kind, name, name, "", columns));
    }

    private static List<Column> columns(ColumnSource... sources) {
        List<Column> columns = new ArrayList<>();
        for (ColumnSource source : sources) {
            columns.add(source.column());
        }
        return columns;
    }

    private static List<Column> join(List<Column> first, List<Column> second, List<Column> third) {
        List<Column> all = new ArrayList<>(first);
        all.addAll(second);
        all.addAll(third);
        return all;
    }
}
