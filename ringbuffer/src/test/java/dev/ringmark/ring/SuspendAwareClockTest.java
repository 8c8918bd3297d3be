package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.os.Parking;
import dev.ringmark.os.Platform;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** To the monotonic clock, a suspend looks like a jump of both the wall clock and the uptime. */
class SuspendAwareClockTest {
    private static final long HOUR_NS = TimeUnit.HOURS.toNanos(1);
    private static final long SLEEP_NS = HOUR_NS + 4_567_891;
    private static final long EXACT_NS = 100_000;

    private final SystemClock monotonic = new SystemClock();
    private long sleptNs;
    private long stepNs;
    private Runnable onUptimeRead = () -> {};
    private boolean hasUptime = true;
    private final SuspendAwareClock clock = new SuspendAwareClock(
            () -> Instant.EPOCH.plusNanos(1000 * HOUR_NS + monotonic.nowNs() + sleptNs + stepNs), this::uptimeNs);

    @Test
    void theFirstReadingAfterEachSuspendIncludesIt() {
        assertAheadBy(0, 0);
        for (int suspends = 1; suspends <= 3; suspends++) {
            sleptNs += SLEEP_NS;
            assertAheadBy(suspends * SLEEP_NS, EXACT_NS);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {30_000_000, -30_000_000, 3_600_000_000_000L, -3_600_000_000_000L})
    void aStepOfTheWallClockChangesNothing(long ns) {
        stepNs += ns;
        assertAheadBy(0, 0);
        sleptNs += SLEEP_NS;
        assertAheadBy(SLEEP_NS, EXACT_NS);
        stepNs += ns;
        assertAheadBy(SLEEP_NS, EXACT_NS);
    }

    @Test
    void aStepDuringASuspendIsLeftOut() {
        sleptNs += SLEEP_NS;
        stepNs += 5 * HOUR_NS;
        assertAheadBy(SLEEP_NS, 2 * Platform.UPTIME_STEP_NS);
    }

    @Test
    void aSuspendCountsOnceTheUptimeCanBeReadAgain() {
        hasUptime = false;
        sleptNs += SLEEP_NS;
        assertAheadBy(0, 0);
        hasUptime = true;
        assertAheadBy(SLEEP_NS, EXACT_NS);
    }

    @Test
    void aProbeOnReadingTheUptimeMayReadTheClock() {
        onUptimeRead = clock::nowNs;
        sleptNs += SLEEP_NS;
        assertAheadBy(SLEEP_NS, EXACT_NS);
    }

    private long uptimeNs() {
        onUptimeRead.run();
        return hasUptime ? (monotonic.nowNs() + sleptNs) / Platform.UPTIME_STEP_NS * Platform.UPTIME_STEP_NS : -1;
    }

    private void assertAheadBy(long ns, long errorNs) {
        for (long dueNs = monotonic.nowNs() + SuspendAwareClock.CHECK_PERIOD_NS; monotonic.nowNs() < dueNs; ) {
            Parking.pause(SuspendAwareClock.CHECK_PERIOD_NS);
        }
        long beforeNs = monotonic.nowNs();
        long readNs = clock.nowNs();
        assertThat(readNs - ns).isBetween(beforeNs - errorNs, monotonic.nowNs() + errorNs);
    }
}
