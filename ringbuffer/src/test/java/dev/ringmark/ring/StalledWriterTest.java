package dev.ringmark.ring;

import static dev.ringmark.ring.TestRings.MIN_FIELD_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.LossCause;
import dev.ringmark.ring.TestRings.Event;
import java.util.concurrent.CompletableFuture;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.junit.jupiter.api.Test;

/** The test's thread stands for a writer that is suspended or fails between taking a ring and releasing it. */
class StalledWriterTest {
    private final TestRings rings = new TestRings(2, RingChoice.PER_CORE, new SystemClock());

    @Test
    void othersGoOnAndNothingIsCorruptWhenItResumes() throws Exception {
        rings.write(0);
        RingWriter held = rings.begin(MIN_FIELD_BYTES);
        for (int thread = 0; thread < 4; thread++) {
            assertThat(writeFromAnotherThread(rings, 2 + thread)).isTrue();
            rings.writers.flush();
        }
        TestRings.finish(held, 1, MIN_FIELD_BYTES);

        assertThat(rings.drainToEnd()).extracting(Event::value).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aWriterCountsALossRatherThanWaitForTheLastRing() {
        TestRings one = new TestRings(1, RingChoice.PER_CORE, new SystemClock());
        RingWriter held = one.begin(MIN_FIELD_BYTES);
        assertThat(writeFromAnotherThread(one, 1)).isFalse();
        assertThat(one.lost(LossCause.RINGS_FULL)).isOne();

        TestRings.finish(held, 0, MIN_FIELD_BYTES);
        assertThat(writeFromAnotherThread(one, 2)).isTrue();
    }

    @Test
    void closingLeavesItBehindAndKeepsItsEarlierEvents() throws Exception {
        rings.write(0);
        RingWriter held = rings.begin(MIN_FIELD_BYTES);
        rings.writers.close();

        assertThat(rings.file.wasClosedWithWriter()).isTrue();
        assertThat(rings.drainToEnd()).extracting(Event::value).containsExactly(0L);
        TestRings.finish(held, 1, MIN_FIELD_BYTES);
        assertThat(rings.reader(0).open().events()).isEqualTo(2);
    }

    @Test
    void aClosedSetNeitherWritesNorCounts() throws Exception {
        rings.write(0);
        rings.writers.close();

        assertThat(rings.write(1)).isFalse();
        assertThat(rings.file.isClosed()).isTrue();
        assertThat(rings.file.wasClosedWithWriter()).isFalse();
        assertThat(rings.lost(LossCause.RINGS_FULL)).isZero();
        assertThat(rings.drainToEnd()).extracting(Event::value).containsExactly(0L);
    }

    @Test
    void anAbandonedEventLeavesNoTraceAndItsThreadIsNamedAgain() throws Exception {
        rings.begin(MIN_FIELD_BYTES).state = RingWriter.ABANDONED;
        rings.write(0);
        rings.begin(MIN_FIELD_BYTES).state = RingWriter.ABANDONED;
        rings.write(1);

        assertThat(rings.drainToEnd())
                .allMatch(event ->
                        event.ring() == 0 && Thread.currentThread().getName().equals(event.threadName()))
                .extracting(Event::value)
                .containsExactly(0L, 1L);
    }

    @Test
    void aClaimThatWasCutOffInsideAgronaIsTakenBack() throws Exception {
        rings.write(0);
        RingWriter ring = rings.begin(MIN_FIELD_BYTES);
        SharedBuffer memory = rings.file.ringMemory(0);
        int packetBytes = PacketSlot.bytesFor(RingPlan.MIN_BYTES);
        new PacketRing(memory).commitOrRollBack(new SystemClock().nowNs());
        // Agrona moves the tail first, and writes the message's header afterwards.
        memory.putLong(RingPlan.MIN_BYTES + RingBufferDescriptor.TAIL_POSITION_OFFSET, 2L * packetBytes);
        ring.state = RingWriter.ABANDONED;

        rings.write(1);
        assertThat(rings.drainToEnd()).extracting(Event::value).containsExactly(0L, 1L);
    }

    @Test
    void aFlushRescuesTheEventsOfAnAbandonedRing() throws Exception {
        rings.write(0);
        rings.begin(MIN_FIELD_BYTES).state = RingWriter.ABANDONED;
        rings.writers.flush();
        rings.drain();

        assertThat(rings.drained).extracting(Event::value).containsExactly(0L);
    }

    private static boolean writeFromAnotherThread(TestRings target, long value) {
        return CompletableFuture.supplyAsync(() -> target.write(value), work -> new Thread(work).start())
                .join();
    }
}
