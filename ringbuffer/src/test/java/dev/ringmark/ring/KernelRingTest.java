package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.EventType;
import dev.ringmark.format.KernelEvents;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KernelRingTest {
    private final RingPlan plan = RingPlan.withKernelRing(RingPlan.MIN_BYTES);
    private final RingFile file = RingFile.format(ByteBuffer.allocateDirect(plan.fileBytes()), plan, 0);

    @Test
    void aFullRingRefusesUntilAPacketIsFreed() throws Exception {
        KernelRing ring = new KernelRing(file, false);
        long written = 0;
        while (put(ring, 1)) {
            written++;
        }
        RingReader reader = new RingReader(file, 0);

        assertThat(reader.eventsHeld()).isEqualTo(written);
        assertThat(reader.committed(0)).isNotNull();
        reader.free(1);
        assertThat(put(ring, 1)).isTrue();
    }

    @Test
    void theNextConsumerKeepsTheOpenPacketAndItsTimesGoOn() throws Exception {
        put(new KernelRing(file, false), 1000);
        long commits = file.commitCount();

        KernelRing next = new KernelRing(file, false);
        assertThat(file.commitCount()).isNotEqualTo(commits);
        put(next, 5);
        next.commit();

        RingReader reader = new RingReader(file, 0);
        assertThat(Objects.requireNonNull(reader.committed(0)).lastTimeNs()).isEqualTo(1000);
        assertThat(Objects.requireNonNull(reader.committed(1)).lastTimeNs()).isEqualTo(1001);
    }

    @Test
    void aNewReaderOfTheThreadLogGetsItsLastLap() {
        ThreadLog log = new ThreadLog(file);
        for (int i = 0; i < ThreadLog.ENTRIES + 10; i++) {
            log.append(i, 0, i, i, "é".repeat(i % 200));
        }
        List<ThreadLog.Entry> entries = new ArrayList<>();
        ThreadLog reader = new ThreadLog(file);

        reader.readNew(entries::add);
        reader.readNew(entries::add);

        assertThat(entries)
                .hasSize(ThreadLog.ENTRIES)
                .first()
                .isEqualTo(new ThreadLog.Entry(10, 0, 10, 10, "é".repeat(10)));
    }

    @Test
    void itsMemoryIsPartOfTheBufferSize() {
        for (long bytes : new long[] {2 << 20, RingPlan.DEFAULT_BYTES, RingPlan.MAX_BYTES}) {
            assertThat((long) RingPlan.withKernelRing(bytes).fileBytes())
                    .isLessThanOrEqualTo(bytes + RingFile.HEADER_BYTES + 768L * RingPlan.MAX_RINGS);
        }
    }

    @Test
    void noTypeOfAServiceHasTheIdOfAKernelEvent() {
        assertThat(IntStream.range(0, EventType.MAX_TYPES).map(EventType::idOf))
                .doesNotContain(KernelEvents.SWITCH.id(), KernelEvents.COVERAGE.id(), KernelEvents.RUN_QUEUE.id());
    }

    private static boolean put(KernelRing ring, long timeNs) {
        if (!ring.makeRoom(KernelRing.MAX_HEADER_BYTES + Long.BYTES, timeNs)) {
            return false;
        }
        ring.begin(0, timeNs, 1, null).putLong(7);
        ring.publish();
        return true;
    }
}
