package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.ring.TestRings.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EventOrderTest {
    private final AtomicLong nowNs = new AtomicLong(1000);

    @Test
    void timesSurviveEveryGapAroundTheCompactRange() throws Exception {
        TestRings rings = new TestRings(1, RingChoice.PER_CORE, nowNs::get);
        List<Long> times = new ArrayList<>();
        for (long gapNs :
                new long[] {1, 9_999_999, 2, (1L << 32) - 1, 1L << 32, (1L << 32) + 1, 1, 3_600_000_000_000L}) {
            times.add(nowNs.addAndGet(gapNs));
            rings.write(0);
        }

        assertThat(rings.drainToEnd()).extracting(Event::timeNs).isEqualTo(times);
    }

    @Test
    void aClockThatStandsStillKeepsAThreadInOrderAcrossRings() throws Exception {
        TestRings rings = new TestRings(3, RingChoice.PER_CORE, nowNs::get);
        for (int i = 0; i < 20_000; i++) {
            assertThat(rings.write(i)).isTrue();
            if (i % 5000 == 4999) {
                rings.drain();
                rings.writers.flush();
            }
        }

        List<Event> events = rings.drainToEnd();
        assertThat(events.stream().map(Event::ring).distinct()).hasSizeGreaterThan(1);
        assertThat(events.stream().map(Event::value))
                .isEqualTo(LongStream.range(0, 20_000).boxed().toList());
    }

    @Test
    void aTimeReadBeforeAnotherThreadsEventIsReadAgain() throws Exception {
        Thread descheduled = Thread.currentThread();
        TestRings[] rings = new TestRings[1];
        rings[0] = new TestRings(1, RingChoice.PER_CORE, () -> {
            long timeNs = nowNs.addAndGet(10);
            if (rings[0] != null && timeNs == 1020 && Thread.currentThread().equals(descheduled)) {
                inThread("other", () -> rings[0].write(0, TestRings.MIN_FIELD_BYTES));
            }
            return timeNs;
        });
        rings[0].write(1, TestRings.MIN_FIELD_BYTES);

        assertThat(rings[0].drainToEnd()).extracting(Event::timeNs).containsExactly(1030L, 1040L);
    }

    @Test
    void aThreadIsNamedOnceInAPacketAndAgainWhenRenamed() throws Exception {
        TestRings rings = new TestRings(1, RingChoice.PER_CORE, nowNs::incrementAndGet);
        inThread("first", () -> {
            rings.write(0);
            inThread("", () -> rings.write(1));
            rings.write(2);
            Thread.currentThread().setName("a\0" + "é".repeat(200));
            rings.write(3);
            rings.write(4);
        });

        assertThat(rings.drainToEnd())
                .extracting(Event::threadName)
                .containsExactly("first", null, null, "a\uFFFD" + "é".repeat(124) + "…", null);
    }

    @Test
    void perThreadGivesEachThreadARingAndPerCoreSharesAFew() throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        assertThat(ringsUsedBy(cores + 3, RingChoice.PER_THREAD)).isEqualTo(cores + 3);
        assertThat(ringsUsedBy(cores + 3, RingChoice.PER_CORE)).isEqualTo(cores);
    }

    private static long ringsUsedBy(int threads, RingChoice choice) throws DamagedRingException {
        TestRings rings = new TestRings(threads + 1, choice, new SystemClock());
        for (int i = 0; i < threads; i++) {
            inThread("writer", () -> rings.write(0));
        }
        return rings.drainToEnd().stream().map(Event::ring).distinct().count();
    }

    private static void inThread(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
