package dev.ringmark.options;

import static dev.ringmark.options.RecordingOptions.DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.rundir.SelectionCheck;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options that bound a recording or thin it out. */
class OperatorOptionsTest {
    private static final EventType ORDER = new EventType(
            0, "shop:order", "", List.of(new Field("qty", FieldType.BOOL), new Field("symbol", FieldType.TEXT)));

    @ParameterizedTest
    @CsvSource({"1/100, 0.01", "2.5 %, 0.025", ".5, 0.5", "1, 1", "OFF, 1", "shop:*=1/4, 0.25", "db:*=1/4, 1"})
    void sharesAreReadAsPeopleWriteThem(String text, double share) {
        assertThat(DEFAULTS.with(OptionKey.SAMPLE, text).events().shares().lastFor("shop:order", 1.0))
                .isEqualTo(share);
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 1000, 1000",
        "10k/s, 10000, 1000",
        "5 / 100ms, 5, 100",
        "1_000/min, 1000, 60000",
        "2/1.5s, 2, 1500"
    })
    void soAreRates(String text, int events, long periodMs) {
        assertThat(Rates.Limit.parse(text)).isEqualTo(new Rates.Limit(events, periodMs * 1_000_000));
    }

    @ParameterizedTest
    @CsvSource({
        "SAMPLE, 100, not a share",
        "SAMPLE, 1/0, not a share",
        "RATE_LIMIT, 0/s, 1 to",
        "RATE_LIMIT, fast, not a rate",
        "WHEN_FULL, blocking, use discard",
        "WHEN_FULL, block:5, with a unit",
        "MAX_SIZE, 100, without a unit is in bytes",
        "ROTATE_EVERY, 1ms, less than 100ms",
        "OMIT, shop:login, not a field's name",
        "TRIGGER, shop:order, need when-full to be overwrite"
    })
    void aWrongOneSaysWhy(OptionKey key, String text, String message) {
        assertThatThrownBy(() -> DEFAULTS.with(key, text).checked()).hasMessageContaining(message);
    }

    @Test
    void limitsAloneImplyARotation() {
        StorageOptions storage = DEFAULTS.with(OptionKey.MAX_SIZE, "64MiB")
                .with(OptionKey.MAX_AGE, "1h20m")
                .storage();

        assertThat(storage.rotateBytes()).isEqualTo(8 << 20);
        assertThat(Duration.ofNanos(storage.rotateNs())).hasMinutes(10);
    }

    @Test
    void theLastSwitchHoldsEvenAgainstAnExclusion() {
        RecordingOptions excluded = DEFAULTS.with(OptionKey.EVENTS, "!shop:*");
        RecordingOptions enabled = excluded.switching(EventSelection.parse(List.of("*:order")), true);

        assertThat(excluded.selects(ORDER)).isFalse();
        assertThat(enabled.selects(ORDER)).isTrue();
        assertThat(enabled.switching(EventSelection.parse(List.of("*")), false).selects(ORDER))
                .isFalse();
    }

    @Test
    void namesThatFitNothingAreWarnedOfAndTypesThatCannotFitAreMistakes() {
        RecordingOptions options = DEFAULTS.with(OptionKey.EVENTS, "shop:*,shpo:order")
                .with(OptionKey.OMIT, "pasword")
                .with(OptionKey.FILTER, "symbl == 'a' || symbol > 5");

        SelectionCheck check = SelectionCheck.of(options, List.of(ORDER));

        assertThat(check.mistakes())
                .containsExactly(
                        "at position 17 of the filter, symbol is text, which cannot be compared with a number");
        assertThat(check.warnings())
                .containsExactly(
                        "no event matches 'shpo:order'; nearest: shop:order",
                        "no recorded event has a field 'pasword' to omit; nearest: symbol, qty",
                        "at position 1 of the filter, no recorded event has a field 'symbl'; nearest: symbol, qty");
    }
}
