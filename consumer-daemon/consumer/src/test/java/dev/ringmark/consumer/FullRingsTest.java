package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import dev.ringmark.format.LossCause;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rings that overwrite, and rings that block. */
class FullRingsTest {
    private static final RecordingOptions OVERWRITING =
            RecordingOptions.DEFAULTS.with(OptionKey.WHEN_FULL, "overwrite");
    private static final int EVENT_BYTES = 18;

    @TempDir
    Path temp;

    @Test
    void oneThreadKeepsItsLatestEventsInMostOfTheMemory() throws IOException {
        TestService service = new TestService(temp, OVERWRITING.with(OptionKey.BUFFER_SIZE, "2m"));
        service.write(0, 1_000_000);
        assertThat(service.output).doesNotExist();

        Summary snapshot = recorder(service).snapshot(true);

        List<Long> numbers = TestService.numbersIn(snapshot.directory());
        assertThat(snapshot.events()).isEqualTo(numbers.size());
        assertThat(snapshot.events() + snapshot.missing().get(LossCause.OVERWRITTEN))
                .isEqualTo(1_000_000);
        int unbroken = (2 << 20) / 2 / EVENT_BYTES;
        assertThat(numbers.subList(numbers.size() - unbroken, numbers.size()))
                .isEqualTo(LongStream.range(1_000_000 - unbroken, 1_000_000)
                        .boxed()
                        .toList());
    }

    @Test
    void aSnapshotAmongWritersThatLapItHasOnlyWholeEventsAndEachOnce() throws Exception {
        TestService service = new TestService(temp, OVERWRITING.with(OptionKey.BUFFER_SIZE, "256k"));
        AtomicBoolean stop = new AtomicBoolean();
        AtomicLong next = new AtomicLong();
        Runnable writing = () -> {
            while (!stop.get()) {
                service.write(next.getAndAdd(100), 100);
            }
        };
        List<Thread> writers = List.of(new Thread(writing), new Thread(writing), new Thread(writing));
        writers.forEach(Thread::start);
        FlightRecorder recorder = recorder(service);
        try {
            await().atMost(3, TimeUnit.MINUTES).until(() -> next.get() > 100_000);
            for (int i = 0; i < 100; i++) {
                Summary snapshot = recorder.snapshot(false);
                List<Long> numbers = TestService.numbersIn(snapshot.directory());
                long limit = next.get();
                assertThat(new HashSet<>(numbers)).hasSize(Math.toIntExact(snapshot.events()));
                assertThat(numbers).allMatch(n -> n >= 0 && n < limit);
            }
        } finally {
            stop.set(true);
            for (Thread writer : writers) {
                writer.join();
            }
        }
        Summary last = recorder.finish();
        assertThat(last.events() + last.lost()).isEqualTo(next.get());
    }

    @Test
    void aBlockedWriterLosesNothingToASlowConsumer() throws Exception {
        TestService service = new TestService(temp, blocking("1m"));
        TraceWriter consumer = TraceWriter.open(service.open(), service.output, null, problem -> fail(problem));
        Thread writer = new Thread(() -> service.write(0, 30_000));
        writer.start();
        await().atMost(3, TimeUnit.MINUTES).until(() -> writer.getState() == Thread.State.TIMED_WAITING);
        while (writer.isAlive()) {
            consumer.drain();
        }

        assertThat(consumer.finish().describe()).startsWith("30000 events, 0 lost");
    }

    /** Were each event to wait, this would outlast the tests' time limit. */
    @Test
    void aConsumerThatIsGoneCostsOneWait() throws IOException {
        TestService service = new TestService(temp, blocking("100ms"));
        service.write(0, 100_000);

        Summary summary = TraceWriter.open(service.open(), service.output, null, problem -> fail(problem))
                .finish();

        assertThat(summary.lost()).isGreaterThan(90_000).isEqualTo(100_000 - summary.events());
    }

    private static RecordingOptions blocking(String limit) {
        return RecordingOptions.DEFAULTS.with(OptionKey.BUFFER_SIZE, "64k").with(OptionKey.WHEN_FULL, "block:" + limit);
    }

    private static FlightRecorder recorder(TestService service) throws IOException {
        return new FlightRecorder(service.open(), service.output, null, problem -> fail(problem));
    }
}
