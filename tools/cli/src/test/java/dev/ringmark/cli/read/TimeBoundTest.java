package dev.ringmark.cli.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.decoder.TimeRange;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeBoundTest {
    private static final TimeRange TRACES = new TimeRange(ns("2026-12-25T23:59:00Z"), ns("2026-12-26T00:10:00Z"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-12-25T10:15:00.412070113Z | 2026-12-25T10:15:00.412070113Z
            2026-12-25 10:15               | 2026-12-25T10:15:00Z
            2026-12-25t11:15:00,5+01:00    | 2026-12-25T10:15:00.5Z
            2026-12-25 10:15:00 UTC        | 2026-12-25T10:15:00Z
            2026-12-25                     | 2026-12-25T00:00:00Z
            23:59:30                       | 2026-12-25T23:59:30Z
            23:00                          | 2026-12-25T23:00:00Z
            0:05                           | 2026-12-26T00:05:00Z
            01:00                          | 2026-12-26T01:00:00Z
            19:05-0500                     | 2026-12-26T00:05:00Z
            1798193700.25                  | 2026-12-25T10:15:00.25Z
            1798193700250                  | 2026-12-25T10:15:00.25Z
            1798193700000000007            | 2026-12-25T10:15:00.000000007Z
            +1.5s                          | 2026-12-25T23:59:01.5Z
            2m                             | 2026-12-26T00:01:00Z
            -250ms                         | 2026-12-26T00:09:59.75Z
            """)
    void readsTheUsualSpellings(String text, String expected) {
        assertThat(new TimeBound.Converter().convert(text).firstNs(TRACES)).isEqualTo(ns(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-12-25                     | 2026-12-25T23:59:59.999999999Z
            2026-12-25+01:00               | 2026-12-25T22:59:59.999999999Z
            2026-12-25 10:15               | 2026-12-25T10:15:59.999999999Z
            2026-12-25T10:15:00Z           | 2026-12-25T10:15:00.999999999Z
            2026-12-25T10:15:00,5Z         | 2026-12-25T10:15:00.599999999Z
            2026-12-25T10:15:00.500Z       | 2026-12-25T10:15:00.500999999Z
            2026-12-25T10:15:00.412070113Z | 2026-12-25T10:15:00.412070113Z
            23:59                          | 2026-12-25T23:59:59.999999999Z
            0:05:07                        | 2026-12-26T00:05:07.999999999Z
            1798193700                     | 2026-12-25T10:15:00.999999999Z
            1798193700.20                  | 2026-12-25T10:15:00.209999999Z
            1798193700250                  | 2026-12-25T10:15:00.250999999Z
            1798193700250.5                | 2026-12-25T10:15:00.250599999Z
            1798193700000000007.5          | 2026-12-25T10:15:00.000000007Z
            2262-04-11                     | 2262-04-11T23:47:16.854775807Z
            +5s                            | 2026-12-25T23:59:05Z
            -1m                            | 2026-12-26T00:09:00Z
            """)
    void anEndIncludesAllOfItsLastUnit(String text, String expected) {
        assertThat(new TimeBound.Converter().convert(text).lastNs(TRACES)).isEqualTo(ns(expected));
    }

    @Test
    void theMinuteInWhichLongTracesBeginIsOnTheirFirstDay() {
        TimeRange days = new TimeRange(ns("2026-12-25T10:15:30Z"), ns("2026-12-28T00:00:00Z"));
        TimeBound minute = new TimeBound.Converter().convert("10:15");

        assertThat(minute.firstNs(days)).isEqualTo(ns("2026-12-25T10:15:00Z"));
        assertThat(minute.lastNs(days)).isEqualTo(ns("2026-12-25T10:15:59.999999999Z"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "-5", "yesterday", "25:00", "2026-13-01", "9999-01-01", "Z"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> new TimeBound.Converter().convert(text)).hasMessageContaining("is not a time; write");
    }

    private static long ns(String time) {
        return Duration.between(Instant.EPOCH, Instant.parse(time)).toNanos();
    }
}
