package dev.ringmark.histogram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import dev.ringmark.probe.Capture;
import dev.ringmark.probe.Event;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EventHistogramTest {
    record Sample(Long whole, double real, Duration took, String text) {}

    private static final Tracepoint<Sample> SAMPLE = Tracepoint.define("test:sample", Sample.class);
    private static final Marker SIZE = Marker.define("test:size", "n %d", Attribute.threshold(Duration.ofDays(1)));

    private final PrintStream realErr = System.err;
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @BeforeEach
    void divertStandardError() {
        System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
    }

    @AfterEach
    void restoreStandardError() {
        System.setErr(realErr);
    }

    @Test
    void everyValueOfManyThreadsIsCountedWhileSnapshotsAreTaken() throws Exception {
        EventHistogram sizes = EventHistogram.ofField("test:size", "n");
        List<Thread> threads = IntStream.range(0, 4)
                .mapToObj(i -> new Thread(() -> IntStream.range(0, 50_000).forEach(n -> SIZE.mark(n % 1000 + 1))))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            sizes.snapshot().reset();
            thread.join();
        }
        sizes.close();
        SIZE.mark(5000);

        Histogram snapshot = sizes.snapshot();
        assertThat(snapshot.getTotalCount()).isEqualTo(200_000);
        assertThat(snapshot.getValueAtPercentile(50)).isEqualTo(500);
        assertThat(snapshot.getMaxValue()).isEqualTo(1000);
        assertThat(SIZE.enabled()).isFalse();
        assertThat(reports()).isEmpty();
    }

    @Test
    void aSpanCountsOnceWhateverItsThreshold() {
        try (EventHistogram durations = EventHistogram.ofSpans("test:*");
                EventHistogram sizes = EventHistogram.ofField("test:size", "n");
                Capture capture = Capture.start("test:size")) {
            SIZE.span(7).close();
            SIZE.mark(7);

            Event end = capture.events().get(1);
            assertThat(durations.snapshot().getTotalCount()).isEqualTo(1);
            assertThat(durations.snapshot().getCountAtValue(end.duration().toNanos()))
                    .isEqualTo(1);
            assertThat(sizes.snapshot().getCountAtValue(7)).isEqualTo(2);
        }
    }

    @Test
    void whatDoesNotFitIsCountedAndTheFirstIsReportedByAReader() {
        try (EventHistogram whole = EventHistogram.ofField("test:sample", "whole");
                EventHistogram real = EventHistogram.ofField("test:sample", "real");
                EventHistogram took = EventHistogram.ofField("test:sample", "took")) {
            SAMPLE.emit(new Sample(0L, 2.5, Duration.ofNanos(1500), ""));
            SAMPLE.emit(new Sample(Long.MAX_VALUE, 2.4, Duration.ofNanos(Long.MAX_VALUE), ""));
            SAMPLE.emit(new Sample(null, Double.NaN, null, ""));
            SAMPLE.emit(new Sample(-1L, -0.1, Duration.ofNanos(-1), ""));
            SAMPLE.emit(new Sample(Long.MIN_VALUE, 1e19, Duration.ofDays(300 * 365), ""));
            assertThat(reports()).isEmpty();

            assertThat(valuesOf(whole)).containsExactly(0L, Long.MAX_VALUE);
            assertThat(valuesOf(real)).containsExactly(2L, 3L);
            assertThat(valuesOf(took)).containsExactly(1500L, Long.MAX_VALUE);
            assertThat(List.of(whole.skipped(), real.skipped(), took.skipped())).containsOnly(3L);
        }
        assertThat(reports()).hasSize(3).first().asString().contains("whole of test:sample was null");
    }

    @Test
    void aFieldThatIsMissingOrNoNumberIsReportedOnce() {
        try (EventHistogram text = EventHistogram.ofField("test:sample", "text");
                EventHistogram missing = EventHistogram.ofField("test:sample", "hole")) {
            SAMPLE.emit(new Sample(1L, 1, Duration.ZERO, "1"));
            SAMPLE.emit(new Sample(1L, 1, Duration.ZERO, "1"));

            assertThat(List.of(text.skipped(), missing.skipped())).containsOnly(2L);
        }
        assertThat(reports())
                .satisfiesExactly(
                        line -> assertThat(line).contains("no field \"hole\", only [whole, real, took, text]"),
                        line -> assertThat(line).contains("text of test:sample is a String, not a number"));
    }

    private static List<Long> valuesOf(EventHistogram histogram) {
        List<Long> values = new ArrayList<>();
        histogram.snapshot().recordedValues().forEach(step -> values.add(step.getValueIteratedTo()));
        return values;
    }

    private List<String> reports() {
        return err.toString(StandardCharsets.UTF_8).lines().toList();
    }
}
