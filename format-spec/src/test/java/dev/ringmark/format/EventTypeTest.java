package dev.ringmark.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EventTypeTest {
    private static final List<Field> FIELDS = List.of(
            new Field("method", FieldType.TEXT),
            new Field("flags", new FieldType.Array(FieldType.BOOL)),
            new Field("user", new FieldType.Struct(List.of(new Field("id", FieldType.TEXT)))));
    private static final EventType HTTP = new EventType(
            0,
            "http",
            "",
            FIELDS,
            EventLevel.INFO,
            "",
            SpanResult.of("", List.of(new Field("route", FieldType.TEXT), new Field("hit", FieldType.BOOL)), FIELDS));

    @Test
    void anOperationHasOwnAndResultFieldsInTheOrderOfTheirDeclaration() {
        EventType type = HTTP.withOperation(List.of("hit", "method", "hit"));

        assertThat(HTTP.operation()).isEmpty();
        assertThat(type.operation()).containsExactly("method", "hit");
        assertThat(type.result().fields()).extracting(Field::name).containsExactly("route", "hit");
        assertThat(type.withOperation(List.of("route")).operation()).containsExactly("route");
    }

    @Test
    void anOperationAndUnitsKeepEachOther() {
        Map<String, String> units = Map.of("route", "path");

        assertThat(HTTP.withOperation(List.of("route"))
                        .withUnits(units)
                        .result()
                        .fields())
                .contains(new Field("route", FieldType.TEXT, "path", true))
                .isEqualTo(HTTP.withUnits(units)
                        .withOperation(List.of("route"))
                        .result()
                        .fields());
    }

    @Test
    void anOperationNamesOnlyFieldsThatHoldASingleValue() {
        for (String name : List.of("rout", "flags", "user", "user.id", "")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> HTTP.withOperation(List.of("method", name)))
                    .withMessageContainingAll("the operation names \"" + name + "\"", "[method, route, hit]");
        }
    }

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
