package dev.ringmark.analysis.sql;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one result. */
interface ResultPrinter {
    void begin(List<ResultColumn> columns) throws IOException;

    /** It may keep or change the array. */
    void row(@Nullable String[] cells) throws IOException;

    void end() throws IOException;
}
