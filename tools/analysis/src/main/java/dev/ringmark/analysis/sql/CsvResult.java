package dev.ringmark.analysis.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.sql.ResultColumn.Kind;
import dev.ringmark.analysis.text.Csv;
import dev.ringmark.analysis.text.LineBuffer;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line of names, then the rows. Null is an empty field, and only numbers and booleans have no quotes. */
final class CsvResult implements ResultPrinter {
    private final LineBuffer line;
    private List<ResultColumn> columns = List.of();

    CsvResult(LineBuffer line) {
        this.line = line;
    }

    @Override
    public void begin(List<ResultColumn> columns) throws IOException {
        this.columns = columns;
        for (int i = 0; i < columns.size(); i++) {
            Csv.appendText(i == 0 ? line : line.ascii(','), columns.get(i).name());
        }
        line.endLine();
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        for (int i = 0; i < cells.length; i++) {
            String cell = cells[i];
            Kind kind = columns.get(i).kind();
            if (i > 0) {
                line.ascii(',');
            }
            if (cell == null) {
                continue;
            }
            if (kind == Kind.BOOLEAN || (kind == Kind.NUMBER && SafeJson.isDigits(cell))) {
                line.ascii(cell);
            } else {
                byte[] utf8 = cell.getBytes(UTF_8);
                Csv.appendText(line, utf8, 0, utf8.length);
            }
        }
        line.endLine();
    }

    @Override
    public void end() throws IOException {
        line.flush();
    }
}
