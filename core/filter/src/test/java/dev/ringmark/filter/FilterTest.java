package dev.ringmark.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
    private static final List<Field> FIELDS = List.of(
            new Field("qty", new FieldType.Int(4, true, false, 10)),
            new Field("price", new FieldType.Real(4)),
            new Field("symbol", FieldType.TEXT),
            new Field("note", FieldType.TEXT),
            new Field("open", FieldType.BOOL),
            new Field("took", FieldType.Pair.DURATION),
            new Field("android", new FieldType.Boxed(FieldType.BOOL)));
    private static final Map<String, Object> VALUES =
            Map.of("qty", 150L, "price", 0.1f, "symbol", "AB*C", "open", true, "took", Duration.ofMillis(20));

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            qty > 100 && symbol == "AB*" => true
            qty>100&&symbol="XY*" => false
            100 < qty AND not (qty >= 151) => true
            qty == 1 && qty == 2 || open => true
            qty == 1 && (qty == 2 || open) => false
            qty > 149.5 and qty <> 150.5 and qty == 0x96 and qty < 1_000 and qty > -1e+3 => true
            price == 0.1 && price < .11 && !(price > 0.1) => true
            symbol == 'AB\\*C' && symbol != "AB\\*" && symbol == "*B*C" => true
            note == null && note != "*" && symbol != NULL => true
            took > 10ms && took <= 0.02s && took > -1h => true
            android == null && android != true && !android => true
            missing == 1 || missing != 1 || symbol > 5 => false
            """)
    void meansWhatItSays(String text, boolean expected) {
        assertThat(holds(Filter.parse(text))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            qty > => 6 => but it ends
            qty > 100 & open => 11 => &&, || or the end
            symbol == ACME => 11 => text in quotes
            symbol == "AB => 11 => no closing
            symbol > "A" => 1 => only with == and !=
            (qty > 1 => 9 => or )
            qty > 10x => 7 => is not a number or a duration
            qty > 1e999999999 => 7 => is not a number
            $user == "a" => 1 => not one of $name
            $tid == "a" => 1 => cannot be compared with text
            symbol == "a\\b" => 13 => a backslash
            1 == 2 => 6 => a field's name
            `` => 1 => a field's name
            """)
    void aMistakeIsRefusedWithItsPosition(String text, int position, String cause) {
        assertThatThrownBy(() -> Filter.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("at position " + position + " of the filter")
                .hasMessageContaining(cause);
    }

    @Test
    void whatIsPastALimitIsRefused() {
        assertThatThrownBy(() -> Filter.parse("(".repeat(4000))).hasMessageContaining("nested more than");
        assertThatThrownBy(() -> Filter.parse("a||".repeat(100) + "a"))
                .hasMessageContaining("more than 64 comparisons");
        assertThatThrownBy(() -> Filter.parse(" ".repeat(5000))).hasMessageContaining("longer than 4096");
    }

    @Property(seed = "1", tries = 20_000)
    void anyTextParsesOrIsRefusedWithAPosition(
            @ForAll
                    @Chars({'a', 'e', 's', '1', '.', '-', '$', '(', ')', '!', '=', '<', '&', '"', '\\', '*', ' '})
                    @StringLength(max = 8)
                    String text) {
        try {
            assertThat(Filter.parse(text).comparisons()).isNotEmpty();
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageStartingWith("at position ");
        }
    }

    @Property(seed = "1", tries = 5000)
    void integersCompareExactlyOverTheirWholeRange(
            @ForAll long bits,
            @ForAll long near,
            @ForAll @IntRange(min = -3, max = 3) int halves,
            @ForAll boolean same,
            @ForAll boolean signed,
            @ForAll Operator operator) {
        BigDecimal value = new BigDecimal(signed ? Long.toString(bits) : Long.toUnsignedString(bits));
        BigDecimal constant = (same ? value : BigDecimal.valueOf(near)).add(BigDecimal.valueOf(halves * 5L, 1));

        assertThat(ValueTest.Integers.of(operator, constant, signed).testLong(bits))
                .isEqualTo(operator.holdsFor(value.compareTo(constant)));
    }

    @Test
    void triggersHaveAPatternADurationAndAFilter() {
        List<Trigger> triggers = Trigger.parseAll("shop:* if symbol == \"a;b\"; db:query over 1.5ms if qty > 1;oom;");

        assertThat(triggers).extracting(Trigger::pattern).containsExactly("shop:*", "db:query", "oom");
        assertThat(triggers).extracting(Trigger::overNs).containsExactly(-1L, 1_500_000L, -1L);
        assertThat(holds(triggers.get(1).filter())).isTrue();
        assertThatThrownBy(() -> Trigger.parseAll("db:query over 50"))
                .hasMessageContaining("position 15 of the trigger");
        assertThatThrownBy(() -> Trigger.parseAll("shop:order qty > 1")).hasMessageContaining("\"if\"");
    }

    @Test
    void overComparesTheDurationOfAnEventOfTheJvmIfThePatternNamesIt() {
        List<Field> fields = List.of(
                new Field("duration", FieldType.Pair.DURATION), new Field("throttled", FieldType.Pair.DURATION));
        EventType pause = new EventType(0, "jvm:gc_pause", "", fields);
        Trigger named = Trigger.parseAll("jvm:* over 50ms").get(0);
        Trigger any = Trigger.parseAll("* over 50ms").get(0);

        assertThat(named.appliedTo(pause))
                .isEqualTo(new Trigger("jvm:*", Trigger.ANY_EVENT, Filter.parse("duration > 50000000ns")));
        assertThat(named.appliedTo(new EventType(0, "jvm:throttle", "", fields)).filter())
                .isEqualTo(Filter.parse("throttled > 50000000ns"));
        assertThat(named.appliedTo(new EventType(0, "jvm:own_span", "", List.of())))
                .isEqualTo(named);
        assertThat(any.appliedTo(pause)).isEqualTo(any);
    }

    @Test
    void theNearestNamesComeFirst() {
        List<String> names = List.of("db:query", "http:request", "shop:order", "shop:search", "zoo");

        assertThat(NearestNames.suggest("shpo:*", names)).startsWith("; nearest: shop:order, shop:search");
        assertThat(NearestNames.suggest("DB.Query", names)).startsWith("; nearest: db:query");
    }

    private static boolean holds(Filter filter) {
        if (filter instanceof Filter.Junction junction) {
            return junction.both()
                    ? holds(junction.left()) && holds(junction.right())
                    : holds(junction.left()) || holds(junction.right());
        } else if (filter instanceof Filter.Not not) {
            return !holds(not.operand());
        }
        Filter.Comparison comparison = (Filter.Comparison) filter;
        FieldType type = comparison.typeIn(FIELDS);
        ValueTest test = type == null ? null : ValueTest.of(comparison, type);
        return test != null && test.test(VALUES.get(comparison.name()));
    }
}
