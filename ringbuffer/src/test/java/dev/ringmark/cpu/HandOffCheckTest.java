package dev.ringmark.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.format.ClockUse;
import dev.ringmark.ring.Clock;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class HandOffCheckTest {
    private final AtomicLong readings = new AtomicLong();

    @Test
    void anOrderedClockPassesAfterEveryHandOff() throws Exception {
        assertThat(run(readings::incrementAndGet).verdict()).isEqualTo(ClockUse.COUNTER_CHECKED);
        assertThat(readings).hasValue(200);
    }

    @Test
    void oneEarlyStampFails() throws Exception {
        HandOffCheck check = run(() -> readings.incrementAndGet() == 150 ? 148 : readings.get());

        assertThat(check.reversals()).isOne();
        assertThat(check.verdict()).isEqualTo(ClockUse.OUT_OF_ORDER);
    }

    @Test
    void aCheckThatIsCutShortPassesNothing() throws Exception {
        HandOffCheck check = new HandOffCheck(readings::incrementAndGet, 200, HandOffCheck.GENTLE_SLICE_NS);
        Thread alone = new Thread(() -> check.play(0));
        alone.start();
        check.cancel();
        alone.join();

        assertThat(check.verdict()).isEqualTo(ClockUse.UNCHECKABLE);
    }

    private static HandOffCheck run(Clock clock) throws InterruptedException {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "two threads have to run at once");
        HandOffCheck check = new HandOffCheck(clock, 200, HandOffCheck.PERIOD_NS);
        Thread other = new Thread(() -> check.play(1));
        other.start();
        check.play(0);
        other.join();
        return check;
    }
}
