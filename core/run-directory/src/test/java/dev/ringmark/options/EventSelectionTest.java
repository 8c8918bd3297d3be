package dev.ringmark.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventSelectionTest {
    private static final List<String> NAMES = List.of("shop:order", "shop:search", "db:query");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *                        | shop:order shop:search db:query
            shop:*                   | shop:order shop:search
            shop:order , db:*,       | shop:order db:query
            !shop:search, shop:*     | shop:order
            ! shop:*                 | db:query
            shop                     | ''
            shop.order               | ''
            """)
    void selectsByPatternsAndExclusions(String patterns, String selected) {
        EventSelection selection = EventSelection.parse(List.of(patterns));

        assertThat(String.join(" ", NAMES.stream().filter(selection::selects).toList()))
                .isEqualTo(selected);
    }

    @Property(seed = "1", tries = 5000)
    void aStarMatchesAsInARegularExpression(
            @ForAll @Chars({'a', 'b', '*'}) @StringLength(min = 1, max = 6) String pattern,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 7) String name) {
        assertThat(new EventSelection(List.of(pattern)).selects(name))
                .isEqualTo(name.matches(pattern.replace("*", ".*")));
    }

    @Test
    void anEmptyPatternIsRefusedRatherThanTakenForAll() {
        assertThatIllegalArgumentException().isThrownBy(() -> EventSelection.parse(List.of(" , ")));
        assertThatIllegalArgumentException().isThrownBy(() -> EventSelection.parse(List.of("a,!")));
    }
}
