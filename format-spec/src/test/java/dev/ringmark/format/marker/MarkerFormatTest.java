package dev.ringmark.format.marker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkerFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                              | ``
            ` `                             | ``
            fd %d path %s                   | fd path
            fd=%d path="%s"                 | fd path
            fd:%d, path: %s                 | fd path
            a=%d,b=%d                       | a b
            a %d, b %d                      | a b
            %d %s                           | arg1 arg2
            %d-%d                           | arg1 arg2
            took %dms %d                    | took arg2
            took %d ms, %d rows             | took arg2
            ip 0x%lX                        | ip
            order #%d                       | order
            state %ld ## rq %p              | state rq
            state #2d%ld ip #p%lu           | state ip
            done %d%% of %d                 | done of
            string %s event %d              | string event
            rq->curr %p rw(SYNC,META) %lX   | rq_curr rw_SYNC_META
            größe %d 数量 %d a$b %d         | grosse arg2 a_b
            x %d _x %d x %d x_2 %d          | x _x_2 x_3 x_2_2
            Bool %b 2xx %d                  | Bool_ 2xx
            """)
    void namesFieldsAfterTheWordBeforeThem(String format, String names) {
        assertThat(MarkerFormat.parse(format).fields().stream().map(Field::name).collect(Collectors.joining(" ")))
                .isEqualTo(names);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %d       | 8 | true  | false | 10
            %,10d    | 8 | true  | false | 10
            %hhu     | 1 | false | false | 10
            %hd      | 2 | true  | false | 10
            %llu     | 8 | false | false | 10
            %Lu      | 8 | false | false | 10
            %zu      | 8 | false | false | 10
            %08x     | 8 | false | false | 16
            %o       | 8 | false | false | 8
            %p       | 8 | false | false | 16
            '#2d%ld' | 2 | true  | false | 10
            '#4u%x'  | 4 | false | false | 16
            '#p%lu'  | 8 | false | false | 16
            '#n4u%lu'| 4 | false | true  | 10
            '#1u%c'  | 1 | false | false | 10
            """)
    void narrowsAnIntegerOnlyWhereTheFormatAsks(String format, int bytes, boolean signed, boolean bigEndian, int base) {
        assertThat(types(format)).containsExactly(new FieldType.Int(bytes, signed, bigEndian, base));
    }

    @Test
    void typesTheOtherConversions() {
        assertThat(types("%.2f #4f%f %b %c %-10s #s%s"))
                .containsExactly(
                        new FieldType.Real(8),
                        new FieldType.Real(4),
                        FieldType.BOOL,
                        FieldType.TEXT,
                        FieldType.TEXT,
                        FieldType.TEXT);
    }

    @Test
    void keepsTheTextAndFlagsThatShowAValue() {
        MarkerFormat format = MarkerFormat.parse("100%% #a%% at #4f%-8.2f%nend");

        assertThat(format.conversions())
                .containsExactly(
                        new Conversion("100% #a% at ", new Field("at", new FieldType.Real(4)), "-", 8, 2, 'f', true));
        assertThat(format.textAfter()).isEqualTo("\nend");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id %y             | "%y" at position 4 of the format is not a conversion
            id %1$s           | "%1$" at position 4
            id %*d            | "%*" at position 4
            id %hld           | "%hld" at position 4
            done 50%          | "%" at position 8 of the format is not finished
            id #3d%d          | "#3d" at position 4 of the format is not a stored type
            id #0d%d          | is not a stored type
            id #2f%f          | is not a stored type
            id #4d%s          | cannot show the stored type
            id %99999999999d  | width or precision above 999
            """)
    void refusesAMistakeWithItsPlace(String format, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MarkerFormat.parse(format))
                .withMessageContaining(message);
    }

    @Test
    void refusesWhatIsPastALimit() {
        assertThat(types("%d".repeat(EventType.MAX_FIELDS))).hasSize(EventType.MAX_FIELDS);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MarkerFormat.parse("%d".repeat(EventType.MAX_FIELDS + 1)))
                .withMessageContaining("limit of 64");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MarkerFormat.parse("x".repeat(MarkerFormat.MAX_LENGTH + 1)))
                .withMessageContaining("longer than 4096");
    }

    @Property(seed = "1", tries = 3000)
    void anyTextIsRefusedWithAPlaceOrGivesAValidType(@ForAll("scraps") String format) {
        MarkerFormat parsed;
        try {
            parsed = MarkerFormat.parse(format);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageContaining("at position");
            return;
        }
        assertThat(new EventType(0, "e", format, parsed.fields()).fields())
                .allMatch(field -> field.name().matches("\\w+"));
    }

    @Provide
    Arbitrary<String> scraps() {
        return Arbitraries.of(
                        "%", "%d", "%s", "#", "n", "4", "d", "l", "x", "_", " ", "=", ".", "0x", "é", "Bool", "_2")
                .list()
                .ofMaxSize(14)
                .map(parts -> String.join("", parts));
    }

    private static List<FieldType> types(String format) {
        return MarkerFormat.parse(format).fields().stream().map(Field::type).toList();
    }
}
