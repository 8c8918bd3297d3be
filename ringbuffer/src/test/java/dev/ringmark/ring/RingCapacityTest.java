package dev.ringmark.ring;

import static dev.ringmark.ring.TestRings.MIN_FIELD_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.LossCause;
import dev.ringmark.ring.TestRings.Event;
import java.util.List;
import java.util.stream.LongStream;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingCapacityTest {
    private static final int PACKET_BYTES = PacketSlot.bytesFor(RingPlan.MIN_BYTES);

    private final TestRings rings = new TestRings(1, RingChoice.PER_CORE, new SystemClock());

    @Test
    void everySizeFitsAfterEveryAmountOfRoomLeft() throws Exception {
        int largest = largestFields();
        long written = 0;
        for (int room = 0; room < 100; room++) {
            for (int size = MIN_FIELD_BYTES; size < 110; size++) {
                assertThat(rings.write(written++, largest - room)).isTrue();
                assertThat(rings.write(written++, size)).isTrue();
                rings.drain();
            }
        }
        assertValuesUpTo(written);
    }

    @Test
    void eachSizeIsWrittenOrCountedAsTooLarge() throws Exception {
        long written = 0;
        for (int size = MIN_FIELD_BYTES; size <= PACKET_BYTES + 100; size++) {
            written += rings.write(written, size) ? 1 : 0;
            rings.drain();
        }

        assertThat(written).isEqualTo(largestFields() - MIN_FIELD_BYTES + 1);
        assertThat(rings.lost(LossCause.TOO_LARGE)).isEqualTo(PACKET_BYTES + 100 - largestFields());
        assertThat(rings.write(written++)).isTrue();
        assertValuesUpTo(written);
    }

    @Test
    void anEventTooLargeForTheSmallRingsGoesToALargeOne() throws Exception {
        TestRings mixed = new TestRings(RingPlan.forSize(1 << 20), RingChoice.PER_THREAD, new SystemClock());
        mixed.write(0);
        Thread withSmallRing = new Thread(() -> mixed.write(1, 3 * PACKET_BYTES));
        withSmallRing.start();
        withSmallRing.join();

        assertThat(mixed.drainToEnd()).extracting(Event::ring).containsExactly(0, 0);
    }

    /** The last start is where the 24 bits of a packet's number in its progress wrap. */
    @ParameterizedTest
    @ValueSource(longs = {1L << 31, 1L << 32, 1L << 37})
    void positionsPassPowersOfTwo(long boundary) throws Exception {
        SharedBuffer memory = rings.file.ringMemory(0);
        for (int position : List.of(
                RingBufferDescriptor.TAIL_POSITION_OFFSET,
                RingBufferDescriptor.HEAD_CACHE_POSITION_OFFSET,
                RingBufferDescriptor.HEAD_POSITION_OFFSET)) {
            memory.putLong(RingPlan.MIN_BYTES + position, boundary - 3L * PACKET_BYTES);
        }
        // The committed packet that a ring at this position would have behind it.
        memory.putInt(RingPlan.MIN_BYTES - 4 * PACKET_BYTES, PACKET_BYTES);

        for (int i = 0; i < 10_000; i++) {
            assertThat(rings.write(i)).isTrue();
            rings.drain();
        }
        assertValuesUpTo(10_000);
    }

    @Test
    void fillsEveryRingBeforeItLosesAndGoesOnAfterADrain() throws Exception {
        TestRings three = new TestRings(3, RingChoice.PER_CORE, new SystemClock());
        long written = 0;
        for (int i = 0; i < 20_000; i++) {
            written += three.write(written) ? 1 : 0;
        }
        assertThat(written * (10 + MIN_FIELD_BYTES)).isGreaterThan(3L * 7 * PACKET_BYTES * 98 / 100);
        assertThat(three.lost(LossCause.RINGS_FULL)).isEqualTo(20_000 - written);

        three.drain();
        assertThat(three.write(written++)).isTrue();
        assertThat(three.drainToEnd().stream().map(Event::value))
                .isEqualTo(LongStream.range(0, written).boxed().toList());
    }

    @Test
    void aLargeEventThatFindsNoRoomDoesNotShutOutSmallOnes() {
        while (rings.write(0, PACKET_BYTES / 2)) {
            assertThat(rings.lost(LossCause.RINGS_FULL)).isZero();
        }
        assertThat(rings.write(1, MIN_FIELD_BYTES)).isTrue();
    }

    @Test
    void anIdlePacketIsCommittedByTheSecondFlush() throws Exception {
        rings.write(0);
        rings.writers.flush();
        rings.writers.flush();
        rings.drain();

        assertThat(rings.drained).extracting(Event::value).containsExactly(0L);
    }

    @Test
    void flushingDoesNotUseUpARingThatNobodyDrains() throws Exception {
        for (int i = 0; i < 1000; i++) {
            assertThat(rings.write(i)).isTrue();
            rings.writers.flush();
            rings.writers.flush();
        }
        assertValuesUpTo(1000);
    }

    @Test
    void anEarlierLapIsNotTakenForAnOpenPacket() throws Exception {
        for (int i = 0; i < 20; i++) {
            rings.write(i);
            rings.writers.flush();
            rings.writers.flush();
            rings.drain();
            assertThat(rings.reader(0).open()).isNull();
        }
        assertValuesUpTo(20);
    }

    private int largestFields() {
        int room = PACKET_BYTES - PacketSlot.EVENTS_OFFSET - RingWriter.OVERRUN_BYTES;
        return room - EventHeaders.maxEventBytes(0, Thread.currentThread().getName());
    }

    private void assertValuesUpTo(long count) throws DamagedRingException {
        assertThat(rings.drainToEnd().stream().map(Event::value))
                .isEqualTo(LongStream.range(0, count).boxed().toList());
    }
}
