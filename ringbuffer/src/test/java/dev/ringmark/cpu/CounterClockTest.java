package dev.ringmark.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.ring.SuspendAwareClock;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a simulated machine, whose counter and system clock the test moves. */
class CounterClockTest {
    private static final long MS = 1_000_000;
    private static final int CPU = 37;

    private final Random random = new Random(6);
    private final Machine clock = new Machine();
    private long lastNs;

    private final class Machine extends CounterClock {
        long trueNs = 5_000 * MS;
        double ticksPerNs = 2.45;
        double count = 1e12;
        long systemReads;
        double interruptions;

        Machine() {
            super(new SuspendAwareClock());
        }

        void pass(long ns) {
            trueNs += ns;
            count += ns * ticksPerNs;
        }

        @Override
        long counter() {
            pass(random.nextDouble() < interruptions ? 50_000 : 5 + random.nextInt(20));
            return (long) count << NativeCpu.CPU_BITS | CPU;
        }

        @Override
        long systemNs() {
            systemReads++;
            pass(10 + random.nextInt(60));
            return trueNs;
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.025, 1, 2.45, 5.2})
    void staysWithinTwoMicrosecondsForTenMinutesOfSlewing(double ticksPerNs) {
        clock.interruptions = 0.001;
        long worstNs = 0;
        for (long endNs = clock.trueNs + 600_000 * MS; clock.trueNs < endNs; ) {
            // Anywhere in NTP's range, at once.
            clock.ticksPerNs = ticksPerNs * (1 + (random.nextDouble() - 0.5) / 1100);
            worstNs = Math.max(worstNs, run(30 * MS, 40_000));
            clock.pass(random.nextInt(2000) * MS);
        }

        assertThat(clock.hasJumped()).isFalse();
        assertThat(worstNs).isBetween(1L, 2000L);
    }

    @Test
    void readsTheSystemClockOnlyOnceAMillisecond() {
        run(20 * MS, 1000);
        clock.systemReads = 0;
        run(100 * MS, 1000);

        assertThat(clock.systemReads).isBetween(2 * 95L, 2 * 101L);
    }

    @ParameterizedTest
    @ValueSource(longs = {5_000, -5_000, 400_000, -400_000, 3_600_000 * MS, -3_600_000 * MS})
    void aJumpCountsForAtMostOneLineAndEndsTheCountersUse(long jumpNs) {
        run(20 * MS + MS / 2, 1000);
        clock.count += jumpNs * clock.ticksPerNs;
        for (long endNs = clock.trueNs + 2 * CounterClock.LINE_NS; clock.trueNs < endNs; clock.pass(1000)) {
            assertThat(Math.abs(clock.nowNs() - clock.trueNs)).isLessThan(CounterClock.LINE_NS);
        }

        assertThat(clock.hasJumped()).isTrue();
        assertThat(run(20 * MS, 1000)).isZero();
    }

    @Test
    void aJumpDuringCalibrationNeverShows() {
        run(5 * MS, 1000);
        clock.count += 3 * MS * clock.ticksPerNs;

        assertThat(run(20 * MS, 1000)).isZero();
        assertThat(clock.hasJumped()).isTrue();
    }

    @Test
    void aCounterThatStandsStillIsFoundByVerifying() {
        run(20 * MS, 1000);
        clock.ticksPerNs = 0;
        clock.pass(50 * MS);
        clock.verify();

        assertThat(clock.hasJumped()).isTrue();
        assertThat(run(MS, 1000)).isZero();
    }

    @Test
    void keepsTimeWhereItsReadingsWrapAround() {
        clock.count = Math.scalb(1.0, Long.SIZE - NativeCpu.CPU_BITS - 1) - 40 * MS * clock.ticksPerNs;

        assertThat(run(80 * MS, 1000)).isBetween(1L, 2000L);
        assertThat(clock.hasJumped()).isFalse();
    }

    @Test
    void aReadingTellsTheCpuAlsoOnceStopped() {
        assertThat(clock.cpu(clock.read())).isEqualTo(CPU);
        clock.stop();
        assertThat(clock.cpu(clock.read())).isEqualTo(CPU);
    }

    @Test
    void isTheSystemClockUntilCalibratedAndOnceStopped() {
        assertThat(run(5 * MS, 1000)).isZero();
        assertThat(run(20 * MS, 1000)).isPositive();
        clock.stop();
        clock.pass(1000);
        assertThat(run(20 * MS, 1000)).isZero();
    }

    /** Returns the largest error, and fails if time goes back. */
    private long run(long durationNs, int longestGapNs) {
        long worstNs = 0;
        for (long endNs = clock.trueNs + durationNs; clock.trueNs < endNs; clock.pass(random.nextInt(longestGapNs))) {
            long beforeNs = clock.trueNs;
            long timeNs = clock.nowNs();
            if (timeNs < lastNs) {
                throw new AssertionError(timeNs + " came after " + lastNs);
            }
            lastNs = timeNs;
            worstNs = Math.max(worstNs, Math.max(beforeNs - timeNs, timeNs - clock.trueNs));
        }
        return worstNs;
    }
}
