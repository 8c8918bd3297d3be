package dev.ringmark.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JfrClockTest {
    private final JfrClock clock = new JfrClock();

    @Test
    void theMeasuredRateReplacesTheNominalOneWhateverTheOrderOfReadings() {
        clock.observe(3_000_000_000L, 0, 1_000_000_007);
        assertThat(clock.nanoTimeOf(3_000_000_400L, 0.25)).isEqualTo(1_000_000_107);

        clock.observe(0, 0, 7);

        assertThat(clock.nanoTimeOf(1_500_000_000L, 0.25)).isEqualTo(500_000_007);
    }

    /** In a suspend of an hour the ticks go on, stand still, or start again. */
    @ParameterizedTest
    @ValueSource(longs = {7_200_000_000_000L, 0, -9_000_000_000L})
    void eventsOnBothSidesOfASuspendKeepTheirTimes(long jumpTicks) {
        long hourNs = 3_600_000_000_000L;
        for (long ns = 0; ns <= 2_000_000_000; ns += 50_000_000) {
            boolean isAfter = ns > 1_000_000_000;
            clock.observe(2 * ns + (isAfter ? jumpTicks : 0), 0, ns + (isAfter ? hourNs : 0));
        }

        assertThat(clock.nanoTimeOf(1_800_000_000, 0.5)).isEqualTo(900_000_000);
        assertThat(clock.nanoTimeOf(2_200_000_000L + jumpTicks, 0.5)).isEqualTo(hourNs + 1_100_000_000);
    }

    /** As on a busy machine, where caches are cold after a resume. */
    @Test
    void slowReadingsShowOnWhichSideOfASuspendAnEventIs() {
        long hourNs = 3_600_000_000_000L;
        for (long ns = 0; ns <= 3_000_000_000L; ns += 50_000_000) {
            long tookNs = ns > 200_000_000 && ns < 2_000_000_000 ? 80_000 : 0;
            clock.observe(ns, tookNs, ns + tookNs / 2 + (ns > 1_000_000_000 ? hourNs : 0));

            if (ns > 1_000_000_000) {
                assertThat(clock.nanoTimeOf(990_000_000, 1)).isEqualTo(990_000_000);
                assertThat(clock.nanoTimeOf(1_060_000_000, 1)).isEqualTo(hourNs + 1_060_000_000);
            }
        }
    }

    @Test
    void anInterruptedReadingCountsOnlyUntilThereIsABetterOne() {
        clock.observe(1000, 4_000_000, 9_000_000);
        clock.observe(2000, 100, 2050);
        clock.observe(3000, 4_000_000, 9_000_000);

        assertThat(clock.nanoTimeOf(2500, 1)).isEqualTo(2500);
    }
}
