package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.LossCause;
import dev.ringmark.ring.TestRings.Event;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One thread that the test moves between CPUs. An event's value is its number, and the CPU that it was written on. */
class PerCpuRingsTest {
    private static final int CPUS = 10_000;

    private final Random random = new Random(6);
    private long nowNs = 1000;
    private int cpu;
    private long written;

    @Test
    void everyEventIsInAPacketOfItsCpuAndInOrder() throws Exception {
        TestRings rings = rings(RingPlan.forSize(4 << 20), RingChoice.PER_CORE, WhenFull.DISCARD);
        int[] cpus = {0, 1, 191, 1025, 4095};
        for (int round = 0; round < 2000; round++) {
            write(rings, cpus[random.nextInt(cpus.length)], 1 + random.nextInt(200));
            if (round % 200 == 0) {
                rings.writers.flush();
                rings.drain();
            }
        }

        List<Event> events = rings.drainToEnd();
        assertThat(events.stream().map(event -> event.value() / CPUS).toList())
                .isEqualTo(LongStream.range(0, written).boxed().toList());
        assertThat(events).allMatch(event -> event.cpu() == event.value() % CPUS);
    }

    @Test
    void theCpusInUseGetTheLargeRingsWhateverTheirNumbers() throws Exception {
        TestRings rings = rings(RingPlan.forSize(RingPlan.DEFAULT_BYTES), RingChoice.PER_CORE, WhenFull.DISCARD);
        for (int each : List.of(191, 64, 191, 64)) {
            write(rings, each, 1);
        }

        assertThat(rings.drainToEnd()).extracting(Event::ring).containsExactly(0, 1, 0, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cpusThatMustShareARingLoseTheirNumberButNoEvent(boolean overwrite) throws Exception {
        TestRings rings = rings(
                RingPlan.forSize(RingPlan.MIN_BYTES),
                RingChoice.PER_CORE,
                overwrite ? WhenFull.OVERWRITE : WhenFull.DISCARD);
        for (int i = 0; i < 2000; i++) {
            write(rings, i % 2, 1);
        }

        assertThat(rings.lost(LossCause.RINGS_FULL)).isZero();
        assertThat(rings.drainToEnd()).hasSize(2000).allMatch(event -> event.cpu() == -1);
    }

    @Test
    void overwritingKeepsCpusApart() throws Exception {
        TestRings rings = rings(RingPlan.forSize(256 << 10), RingChoice.PER_CORE, WhenFull.OVERWRITE);
        for (int round = 0; round < 3000; round++) {
            write(rings, round % 2, round % 2 == 0 ? 100 : 1);
        }

        assertThat(rings.drainToEnd())
                .hasSizeBetween(5000, 15_000)
                .allMatch(event -> event.cpu() == event.value() % CPUS);
    }

    @Test
    void perThreadRingsStayWithTheirThreadAndHaveNoCpu() throws Exception {
        TestRings rings = rings(RingPlan.forSize(1 << 20), RingChoice.PER_THREAD, WhenFull.DISCARD);
        write(rings, 0, 5);
        write(rings, 1, 5);

        assertThat(rings.drainToEnd()).hasSize(10).allMatch(event -> event.ring() == 0 && event.cpu() == -1);
    }

    @Test
    void aWriterComesBackToLargeRingsAsTheyAreFreed() throws Exception {
        TestRings rings = rings(RingPlan.forSize(RingPlan.DEFAULT_BYTES), RingChoice.PER_CORE, WhenFull.DISCARD);
        for (int round = 0; round < 20; round++) {
            write(rings, 0, 30_000);
            rings.drain();
        }

        assertThat(rings.file.ringsUsed()).isBetween(2, 3);
    }

    private TestRings rings(RingPlan plan, RingChoice choice, WhenFull whenFull) {
        return new TestRings(plan, choice, whenFull, new Clock() {
            @Override
            public long read() {
                return nowNs += 20;
            }

            @Override
            public int cpu(long reading) {
                return cpu;
            }
        });
    }

    private void write(TestRings rings, int onCpu, int events) {
        cpu = onCpu;
        for (int i = 0; i < events; i++) {
            rings.write(written++ * CPUS + cpu);
        }
    }
}
