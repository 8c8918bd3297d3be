package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.ResultColumn.Kind;
import dev.ringmark.decoder.EventDefinition;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the tables and their columns, which takes neither the events nor the database. */
public final class TableList {
    private TableList() {}

    /** Text names the columns that most tables share only once. */
    public static void print(List<EventDefinition> definitions, ResultFormat format, OutputStream out)
            throws IOException {
        boolean brief = format == ResultFormat.TEXT;
        ResultPrinter printer = format.printer(out);
        printer.begin(Stream.of("table", "column", "type", "unit")
                .map(name -> new ResultColumn(name, Kind.TEXT))
                .toList());
        for (Table table : Schema.of(definitions)) {
            List<Column> columns = table.columns();
            boolean shortened = brief && table.kind() != Table.Kind.LOSSES;
            print(
                    table.name(),
                    columns.subList(0, columns.size() - (shortened ? Schema.ORIGIN.size() : 0)),
                    brief,
                    printer);
        }
        if (brief) {
            print("(all but losses)", Schema.ORIGIN, true, printer);
        }
        printer.end();
    }

    private static void print(String table, List<Column> columns, boolean brief, ResultPrinter printer)
            throws IOException {
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            @Nullable
            String[] cells = {
                brief && i > 0 ? "" : table, column.name(), column.type().sql(), column.unit()
            };
            printer.row(cells);
        }
    }
}
