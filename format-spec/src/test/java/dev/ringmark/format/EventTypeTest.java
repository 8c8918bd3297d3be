package dev.ringmark.format;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class EventTypeTest {
    @Test
    void refusesNamesThatReadersCouldNotShow() {
        assertRefused(" ", List.of(), "the name is empty");
        assertRefused("a\nb", List.of(), "control character at position 2");
        assertRefused("é".repeat(128), List.of(), "longer than 255 bytes");
    }

    /** A consumer builds these from a service's files, and copies field names into the metadata as they are. */
    @Test
    void refusesFieldNamesThatWouldBreakTheMetadata() {
        assertRefused("e", List.of(new Field("x; } ", FieldType.BOOL)), "is repeated or not valid");
        assertRefused(
                "e", List.of(new Field("x", FieldType.BOOL), new Field("_x", FieldType.BOOL)), "\"_x\" is repeated");
    }

    private static void assertRefused(String name, List<Field> fields, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new EventType(0, name, "", fields))
                .withMessageContaining(message);
    }
}
