package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** One ring that is overwritten. The clock counts its events. */
class KeptHistoryTest {
    private static final int EVENT_BYTES = 20;
    private static final int EVENTS_A_LAP = RingPlan.MIN_BYTES / EVENT_BYTES;

    private long nowNs;

    @Test
    void whatCountsAsKeptOutlastsTheWritesBeforeASnapshot() throws Exception {
        for (int events = 1; events < 3 * EVENTS_A_LAP; events += EVENTS_A_LAP / 20) {
            nowNs = 0;
            TestRings rings = new TestRings(
                    new RingPlan(0, RingPlan.MIN_BYTES, 1, RingPlan.MIN_BYTES),
                    RingChoice.PER_THREAD,
                    WhenFull.OVERWRITE,
                    () -> nowNs);
            write(rings, events);
            long firstKeptNs = Math.max(0, KeptHistory.of(rings.file).allAfterNs()) + 1;
            write(rings, EVENTS_A_LAP / 5);

            assertThat(firstKeptNs)
                    .as("after %d events", events)
                    .isBetween(rings.drainToEnd().get(0).timeNs(), Math.max(1L, events - EVENTS_A_LAP / 3));
        }
    }

    private void write(TestRings rings, int events) {
        for (int i = 0; i < events; i++) {
            rings.write(++nowNs);
        }
    }
}
