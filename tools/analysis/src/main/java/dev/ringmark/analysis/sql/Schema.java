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
            Source.HOST,
            Source.SERVICE,
            Source.PID,
            Source.THREAD,
            Source.TID,
            Source.CPU,
            Source.TRACE_ID,
            Source.STACK);

    static final List<Column> SPAN = columns(Source.DURATION_NS, Source.FAILURE, Source.END_TIME, Source.SPAN_ID);

    static final List<Column> LOSS = columns(
            Source.TIME,
            Source.SINCE,
            Source.EVENTS,
            Source.PACKETS,
            Source.CAUSE,
            Source.SKIPPED,
            Source.HOST,
            Source.SERVICE,
            Source.PID);

    private Schema() {}

    /** The three tables that are always there, then one for each name of an event. */
    static List<Table> of(List<EventDefinition> definitions) {
        List<Table> tables = new ArrayList<>();
        List<Column> event = columns(Source.TIME, Source.NAME, Source.FIELDS, Source.CONTEXT, Source.LEVEL);
        List<Column> spanPart = columns(Source.SPAN_PHASE, Source.SPAN_ID, Source.DURATION_NS, Source.FAILURE);

        addFixed(tables, Kind.EVENTS, join(event, spanPart, ORIGIN));
        addFixed(tables, Kind.SPANS, join(columns(Source.TIME, Source.NAME, Source.FIELDS), SPAN, ORIGIN));
        addFixed(tables, Kind.LOSSES, LOSS);

        Map<String, List<EventDefinition>> byName = new TreeMap<>();
        for (EventDefinition definition : definitions) {
            byName.computeIfAbsent(definition.name(), name -> new ArrayList<>()).add(definition);
        }
        Names taken = new Names();
        tables.forEach(table -> taken.take(table.name()));
        Map<String, String> names = assign(byName.keySet(), Names::usable, taken);
        List<String> needingQuotes = names.values().stream()
                .filter(name -> !name.equals(Names.plain(name)))
                .toList();
        Map<String, String> plainNames = assign(needingQuotes, Names::plain, taken);
        names.forEach((eventName, name) -> tables.add(new Table(
                tables.size(),
                Kind.ONE_EVENT,
                name,
                plainNames.getOrDefault(name, name),
                eventName,
                columnsOf(byName.getOrDefault(eventName, List.of())))));
        return List.copyOf(tables);
    }

    /** Numbers are added last, so that one never takes the name of something that is really called so. */
    private static Map<String, String> assign(Iterable<String> keys, UnaryOperator<String> wanted, Names taken) {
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
        List<Column> first = columns(Source.TIME);
        List<Column> last = join(hasSpans ? SPAN : List.of(), ORIGIN, List.of());
        List<Column> values = join(
                union(definitions, EventDefinition::fields, Source.ONE_FIELD),
                union(definitions, EventDefinition::context, Source.ONE_CONTEXT_FIELD),
                List.of());

        Names taken = new Names();
        Set<String> reserved = Set.copyOf(
                join(first, last, List.of()).stream().map(Column::name).toList());
        reserved.forEach(taken::take);
        Map<Integer, String> clashing = new TreeMap<>();
        for (int i = 0; i < values.size(); i++) {
            String name = values.get(i).name();
            if (!taken.take(name)) {
                boolean context = values.get(i).source() == Source.ONE_CONTEXT_FIELD;
                clashing.put(
                        i, context ? "context_" + name : reserved.contains(Names.fold(name)) ? "field_" + name : name);
            }
        }
        clashing.forEach((i, wanted) -> {
            Column column = values.get(i);
            values.set(
                    i,
                    new Column(
                            taken.takeLike(wanted), column.type(), column.source(), column.fieldKey(), column.unit()));
        });
        return join(first, values, last);
    }

    private static List<Column> union(
            List<EventDefinition> definitions, Function<EventDefinition, List<Field>> fieldsOf, Source source) {
        Map<String, Column> byKey = new LinkedHashMap<>();
        for (EventDefinition definition : definitions) {
            List<Field> fields = fieldsOf.apply(definition);
            List<String> keys = Column.keys(fields);
            for (int i = 0; i < fields.size(); i++) {
                Field field = fields.get(i);
                String unit = field.type() == ValueType.Simple.DURATION ? "ns" : field.unit();
                Column column =
                        new Column(Names.usable(field.name()), ColumnType.of(field.type()), source, keys.get(i), unit);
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

    private static List<Column> columns(Source... sources) {
        List<Column> columns = new ArrayList<>();
        for (Source source : sources) {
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
