package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.text.LineBuffer;
import java.io.OutputStream;

/** How results are printed. */
public enum ResultFormat {
    TEXT,
    JSON,
    CSV;

    ResultPrinter printer(OutputStream out) {
        LineBuffer line = new LineBuffer(out);
        return switch (this) {
            case TEXT -> new TextResult(line);
            case JSON -> new JsonResult(line);
            case CSV -> new CsvResult(line);
        };
    }
}
