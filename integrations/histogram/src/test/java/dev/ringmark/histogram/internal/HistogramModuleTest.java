package dev.ringmark.histogram.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.histogram.internal.HistogramModule.Setting;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistogramModuleTest {
    @Test
    void spacesRepeatsAndATrailingCommaAreFine() {
        assertThat(HistogramModule.parse(" db:* , shop:order # qty,db:*,"))
                .containsExactly(new Setting("db:*", null), new Setting("shop:order", "qty"));
    }

    @ParameterizedTest
    @ValueSource(strings = {",", "#qty", "shop:order#", "!db:query"})
    void aWrongItemIsQuoted(String text) {
        assertThatThrownBy(() -> HistogramModule.parse(text)).hasMessageStartingWith("\"" + text + "\" is neither");
    }

    @Test
    void sixtyFourAreTheLimit() {
        String most = IntStream.range(0, 64).mapToObj(i -> "span" + i).collect(Collectors.joining(","));

        assertThat(HistogramModule.parse(most)).hasSize(64);
        assertThatThrownBy(() -> HistogramModule.parse(most + ",more")).hasMessageContaining("more than 64");
    }

    @ParameterizedTest
    @CsvSource({"0, 0 ns", "999, 999 ns", "1000, 1 us", "12345, 12.3 us", "999999, 1 ms", "7200000000000, 7200 s"})
    void durationsHaveThreeDigitsAndAUnit(long nanos, String shown) {
        assertThat(Messages.duration(nanos)).isEqualTo(shown);
    }
}
