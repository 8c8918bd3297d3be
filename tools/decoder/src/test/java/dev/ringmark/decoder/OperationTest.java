package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.marker.MarkerFormat;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperationTest {
    private static final String FORMAT = "method %s path %s";
    private static final List<Field> FIELDS = MarkerFormat.parse(FORMAT).fields();
    private static final EventType HTTP = new EventType(
            EventType.idOf(3),
            "http",
            FORMAT,
            FIELDS,
            EventLevel.INFO,
            "",
            MarkerFormat.parseResult("route %s", FIELDS));

    @TempDir
    Path root;

    @Test
    void everyPartOfASpanNamesAllFieldsOfItsOperation() throws Exception {
        EventType type = HTTP.withOperation(List.of("route", "method"));
        new TestTrace(root.resolve("parts")).declaring(RecordedType.plain(type));
        new TestTrace(root.resolve("whole")).declaring(new RecordedType(type, false, false, 5));

        assertThat(definitions())
                .allSatisfy(each -> assertThat(each.operation()).containsExactly("method", "route"))
                .extracting(EventDefinition::spanPart)
                .containsExactlyInAnyOrder(null, SpanPart.BEGIN, SpanPart.END, SpanPart.WHOLE);
    }

    @Test
    void definitionsThatDifferOnlyInTheirOperationStayApart() throws Exception {
        new TestTrace(root.resolve("with")).declaring(RecordedType.plain(HTTP.withOperation(List.of("route"))));
        new TestTrace(root.resolve("without")).declaring(RecordedType.plain(HTTP));

        assertThat(definitions())
                .filteredOn(each -> each.spanPart() == SpanPart.BEGIN)
                .extracting(EventDefinition::operation)
                .containsExactlyInAnyOrder(List.of("route"), List.of());
    }

    private List<EventDefinition> definitions() throws TraceException {
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            return List.copyOf(cursor.definitions());
        }
    }
}
