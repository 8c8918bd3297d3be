package dev.ringmark.analysis.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.sql.ResultColumn.Kind;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.LineBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object a line. Columns with the same name are numbered, since a reader would keep only one. */
final class JsonResult implements ResultPrinter {
    private final LineBuffer line;
    private final List<byte[]> keys = new ArrayList<>();
    private List<ResultColumn> columns = List.of();

    JsonResult(LineBuffer line) {
        this.line = line;
    }

    @Override
    public void begin(List<ResultColumn> columns) {
        this.columns = columns;
        UniqueNames names = new UniqueNames();
        for (ResultColumn column : columns) {
            String key = Escapes.jsonString(names.takeLike(column.name()));
            keys.add(((keys.isEmpty() ? "{" : ",") + key + ":").getBytes(UTF_8));
        }
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        for (int i = 0; i < cells.length; i++) {
            String cell = cells[i];
            Kind kind = columns.get(i).kind();
            line.bytes(keys.get(i));
            if (cell == null) {
                line.ascii("null");
            } else if (kind == Kind.TEXT || (kind == Kind.NUMBER && !SafeJson.isDigits(cell))) {
                byte[] utf8 = cell.getBytes(UTF_8);
                Escapes.appendJsonString(line, utf8, 0, utf8.length);
            } else {
                line.text(cell);
            }
        }
        line.ascii('}').endLine();
    }

    @Override
    public void end() throws IOException {
        line.flush();
    }
}
