package dev.ringmark.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JfrClockTest {
    private final JfrClock clock = new JfrClock();

    @Test
    void theMeasuredRateReplacesTheNominalOneWhateverTheOrderOfReadings() {
        clock.observe(3_000_000_000L, 0, 1_000_000_007);
        assertThat(clock.nanoTimeOf(3_000_000_400L, 0.25)).isEqualTo(1_000_000_107);

        clock.observe(0, 0, 7);

        assertThat(clock.nanoTimeOf(1_500_000_000L, 0.25)).isEqualTo(500_000_007);
    }

    @Test
    void anInterruptedReadingCountsOnlyUntilThereIsABetterOne() {
        clock.observe(1000, 4_000_000, 9_000_000);
        clock.observe(2000, 100, 2050);
        clock.observe(3000, 4_000_000, 9_000_000);

        assertThat(clock.nanoTimeOf(2500, 1)).isEqualTo(2500);
    }
}
