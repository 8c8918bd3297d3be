package dev.ringmark.options;

import static dev.ringmark.options.RecordingOptions.DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordingOptionsTest {
    private static final long OWN_THRESHOLD_NS = 7;

    @ParameterizedTest
    @CsvSource({",, INFO", "!other,, INFO", "db:*,, DEBUG", ", debug, DEBUG", "db:*, WARN, WARN"})
    void debugEventsAreSelectedOnlyWhenAskedFor(String events, String level, EventLevel least) {
        RecordingOptions options = DEFAULTS.with(OptionKey.EVENTS, events).with(OptionKey.LEVEL, level);

        for (EventLevel each : EventLevel.values()) {
            assertThat(options.selects(type("db:query", each))).as("%s", each).isEqualTo(each.compareTo(least) >= 0);
        }
    }

    @Test
    void theLastThresholdThatMatchesHolds() {
        RecordingOptions some =
                DEFAULTS.adding(OptionKey.THRESHOLD, " db:* = 2us,").adding(OptionKey.THRESHOLD, "db:ping=OFF");

        assertThat(thresholdOf(some, "db:query")).isEqualTo(2000);
        assertThat(thresholdOf(some, "db:ping")).isEqualTo(RecordedType.NO_THRESHOLD);
        assertThat(thresholdOf(some, "http:request")).isEqualTo(OWN_THRESHOLD_NS);
        assertThat(thresholdOf(some.adding(OptionKey.THRESHOLD, "0"), "db:ping"))
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"trace-id, true", "TRACE_ID, true", "traceId, true", "none, false", ", false"})
    void theContextIsReadInAnySpelling(String context, boolean withTraceId) {
        assertThat(DEFAULTS.with(OptionKey.CONTEXT, context)
                        .events()
                        .apply(type("a", EventLevel.INFO), 0)
                        .withTraceId())
                .isEqualTo(withTraceId);
    }

    @ParameterizedTest
    @CsvSource({
        "THRESHOLD, ',', holds no value",
        "THRESHOLD, db:*, is not a duration",
        "THRESHOLD, =1ms, holds no pattern",
        "THRESHOLD, db:*=5, is not a duration",
        "CONTEXT, user, is not a context",
        "LEVEL, loud, loud"
    })
    void aWrongOptionSaysWhy(OptionKey key, String text, String message) {
        assertThatThrownBy(() -> DEFAULTS.with(key, text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    private static long thresholdOf(RecordingOptions options, String name) {
        return options.events()
                .apply(type(name, EventLevel.INFO), OWN_THRESHOLD_NS)
                .thresholdNs();
    }

    private static EventType type(String name, EventLevel level) {
        return new EventType(0, name, "", List.of(), level, "");
    }
}
