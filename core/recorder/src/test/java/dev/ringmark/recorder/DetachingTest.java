package dev.ringmark.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ringmark.Attachment;
import dev.ringmark.Tracepoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Probes that come and go while other threads emit. */
class DetachingTest {
    record Tick(boolean nested) {}

    private static final Tracepoint<Tick> TICK = Tracepoint.define("detaching:tick", Tick.class);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** More than a gate has seats on any machine. */
    private static final int CROWD = 300;

    @RegisterExtension
    final ProbeFixture fixture = new ProbeFixture();

    @Test
    void aCrowdEntersOnceEachAndIsAwaitedToTheLast() throws Exception {
        AtomicInteger entered = new AtomicInteger();
        Semaphore exits = new Semaphore(0);
        Attachment attachment = TICK.attach(tick -> {
            if (!tick.nested()) {
                TICK.emit(new Tick(true));
            }
            entered.addAndGet(tick.nested() ? 2 * CROWD : 1);
            exits.acquireUninterruptibly();
        });
        List<Thread> threads = start(CROWD, () -> TICK.emit(new Tick(false)));
        await().atMost(PATIENCE).until(() -> entered.get() == CROWD);

        assertThat(attachment.closeAndWait(Duration.ofMillis(1))).isFalse();
        exits.release(CROWD - 1);
        await().atMost(PATIENCE)
                .until(() -> threads.stream().filter(Thread::isAlive).count() == 1);
        assertThat(attachment.closeAndWait(Duration.ZERO)).isFalse();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> attachment.closeAndWait(PATIENCE)).isInstanceOf(InterruptedException.class);
        exits.release();
        assertThat(attachment.closeAndWait(Duration.ofSeconds(Long.MAX_VALUE))).isTrue();
    }

    @Test
    void aProbeThatClosesItselfDoesNotWaitForItself() {
        AtomicReference<Attachment> self = new AtomicReference<>();
        List<Boolean> ended = new ArrayList<>();
        self.set(TICK.attach(tick -> {
            try {
                ended.add(self.get().closeAndWait(Duration.ZERO));
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }));

        TICK.emit(new Tick(false));
        TICK.emit(new Tick(false));

        assertThat(ended).containsExactly(true);
        assertThat(TICK.enabled()).isFalse();
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck") // Yielding only widens the races.
    void aSteadyProbeMissesNothingAndNoCallOutlivesItsWait() throws Exception {
        AtomicLong emitted = new AtomicLong();
        AtomicLong steady = new AtomicLong();
        AtomicLong late = new AtomicLong();
        AtomicBoolean stop = new AtomicBoolean();
        fixture.keep(TICK.attach(tick -> steady.incrementAndGet()));
        List<Thread> threads = start(40, () -> {
            while (!stop.get()) {
                TICK.emit(new Tick(false));
                emitted.incrementAndGet();
                Thread.yield();
            }
        });

        try {
            for (int round = 0; round < 100; round++) {
                CountDownLatch called = new CountDownLatch(50);
                AtomicBoolean waitedFor = new AtomicBoolean();
                Attachment passing = TICK.attach(tick -> {
                    called.countDown();
                    Thread.yield();
                    late.addAndGet(waitedFor.get() ? 1 : 0);
                });
                called.await();
                assertThat(passing.closeAndWait(PATIENCE)).isTrue();
                waitedFor.set(true);
            }
        } finally {
            stop.set(true);
        }
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(late).hasValue(0);
        assertThat(steady).hasValue(emitted.get());
    }

    private static List<Thread> start(int count, Runnable work) {
        List<Thread> threads =
                Stream.generate(() -> new Thread(work)).limit(count).toList();
        threads.forEach(Thread::start);
        return threads;
    }
}
