package dev.ringmark.rundir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A span's operation on its way through a recording's options and catalog. */
class StoredOperationTest {
    private static final String FORMAT = "method %s path %s";
    private static final List<Field> FIELDS = MarkerFormat.parse(FORMAT).fields();
    private static final EventType HTTP = new EventType(
                    0,
                    "http",
                    FORMAT,
                    FIELDS,
                    EventLevel.INFO,
                    "",
                    MarkerFormat.parseResult("status %d path %s", FIELDS))
            .withOperation(List.of("method", "status"));

    @Test
    void theCatalogKeepsIt() throws IOException {
        RecordedType type = RecordedType.plain(HTTP);

        assertThat(read(CatalogEntries.toEntry(type))).isEqualTo(type);
    }

    @Test
    void aCatalogThatNamesAMissingFieldIsRefused() {
        KeyValues entry = CatalogEntries.toEntry(RecordedType.plain(HTTP)).withAll("operation", List.of("gone"));

        assertThatIOException().isThrownBy(() -> read(entry)).withMessageContainingAll("wrong declaration", "\"gone\"");
    }

    @ParameterizedTest
    @CsvSource({"method, status", "status, method", "path, 'method,status'", "*, ''"})
    void anOmittedFieldLeavesIt(String omitted, String operation) throws IOException {
        RecordedType stored = read(CatalogEntries.toEntry(omitting(omitted)));

        assertThat(String.join(",", stored.type().operation())).isEqualTo(operation);
    }

    @Test
    void aResultFieldIsOmittedWithTheOwnFieldOfItsName() {
        assertThat(omitting("path").type().allFields()).extracting(Field::name).containsExactly("method", "status");
        assertThat(omitting("path_2").type().allFields())
                .extracting(Field::name)
                .containsExactly("method", "path", "status");
    }

    private static RecordedType omitting(String pattern) {
        return RecordingOptions.DEFAULTS.with(OptionKey.OMIT, pattern).events().apply(HTTP, RecordedType.NO_THRESHOLD);
    }

    private static RecordedType read(KeyValues entry) throws IOException {
        return CatalogEntries.fromEntry(KeyValues.parseAll(entry.toText()).get(0), Path.of("catalog"));
    }
}
