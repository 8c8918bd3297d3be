package dev.ringmark.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "7ns, 7",
        "250us, 250000",
        "250µs, 250000",
        "' 10 MS ', 10000000",
        "1.5s, 1500000000",
        ".5ms, 500000",
        "1h30m, 5400000000000",
        "2 minutes 1 second, 121000000000",
        "999999999d, 9223372036854775807"
    })
    void readsWhatPeopleType(String text, long nanos) {
        assertThat(Durations.parseNs(text)).isEqualTo(nanos);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "ms", "-1s", "1s2", "1 fortnight", "1,5s", "1e3ms", "1s!"})
    void refusesTheRestAndQuotesIt(String text) {
        assertThatThrownBy(() -> Durations.parseNs(text)).hasMessageStartingWith("\"" + text + "\" is not a duration");
    }
}
