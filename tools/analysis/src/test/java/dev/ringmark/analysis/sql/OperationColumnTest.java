package dev.ringmark.analysis.sql;

import static dev.ringmark.analysis.sql.Queries.rows;
import static dev.ringmark.format.SpanPart.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.Routes;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperationColumnTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(strings = {"http_server", "spans WHERE name = 'http:server'"})
    void itJoinsWhatBothEventsTell(String table) throws Exception {
        assertThat(rows(Routes.write(root), "SELECT left(operation, 6) AS o FROM " + table + " ORDER BY time"))
                .containsExactly(
                        "{'o':'GET /a'}", "{'o':'GET /a'}", "{'o':'GET /b'}", "{'o':'PUT /c'}", "{'o':'POST'}");
    }

    @Test
    void aFieldOfThatNameKeepsItsColumn() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType call = trace.defineSpans("call", "operation %s table %s", "", true, Map.of(), "table");
        EventType job = trace.defineSpans("job", "", true);
        trace.span(call, WHOLE, 10, 1, 1L, 5L, null, "read", "orders")
                .span(job, WHOLE, 20, 1, 2L, 5L, null)
                .write();

        assertThat(rows(
                        root,
                        "SELECT operation, span_operation FROM \"call\"; SELECT operation FROM spans ORDER BY time"))
                .containsExactly(
                        "{'operation':'read','span_operation':'orders'}",
                        "{'operation':'orders'}",
                        "{'operation':null}");
        try (EventCursor cursor = SampleTrace.open(root)) {
            assertThat(DatasetSchema.of(cursor.definitions(), new HashMap<>())
                            .get(1)
                            .columns())
                    .filteredOn(column -> column.name().contains("operation"))
                    .map(column -> column.name() + " " + column.source())
                    .containsExactly("operation ONE_FIELD", "span_operation OPERATION");
        }
    }
}
