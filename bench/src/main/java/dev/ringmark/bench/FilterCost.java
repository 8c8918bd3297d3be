package dev.ringmark.bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import java.io.IOException;
import dev.ringmark.Marker;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import java.util.Random;
import dev.ringmark.recording.RecordingSummary;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import java.util.concurrent.TimeUnit;
import dev.ringmark.Tracepoint;
import org.openjdk.jmh.annotations.Warmup;

import dev.ringmark.recording.Recording;
import org.openjdk.jmh.annotations.State;

/** A hot loop around events that are off, and around events that a recording's filter rejects. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(FilterCost.LENGTH)
@Warmup(iterations = 4, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls the setup methods.
public class FilterCost {
    static final int LENGTH = 4096;

    private static final Marker ORDER = Marker.define("bench:filtered", "qty %d symbol %s");
    private static final Tracepoint<Order> ORDERED = Tracepoint.define("bench:ordered", Order.class);

    private final String[] symbols = {"ACME", "BOLT", "AXLE", "ZINC"};
    private final int[] small = new Random(1).ints(LENGTH, 0, 100).toArray();
    private final int[] large = new Random(1).ints(LENGTH, 101, 200).toArray();

    record Order(int qty, String symbol) {}

    @State(Scope.Thread)
    public static class Filtering {
        private Scratch scratch;
        private Recording recording;

        @Setup
        public void start() throws IOException {
            scratch = Scratch.create();
            recording = Recording.builder(scratch.path())
                    .filter("qty > 100 && symbol == \"AB*\"")
                    .start();
        }

        @TearDown
        public void checkAllRejected() throws IOException {
            boolean enabled = ORDER.enabled() && ORDERED.enabled();
            RecordingSummary summary = recording.stop();
            scratch.close();
            if (!enabled || summary.events() + summary.lost() > 0) {
                throw new IllegalStateException("the run does not count: " + summary);
            }
        }
    }

    @Benchmark
    public long off() {
        return mark(small);
    }

    @Benchmark
    public long byNumber(Filtering filtering) {
        return mark(small);
    }

    @Benchmark
    public long byText(Filtering filtering) {
        return mark(large);
    }

    @Benchmark
    public long tracepointByNumber(Filtering filtering) {
        long sum = 0;
        for (int quantity : small) {
            sum = (sum ^ quantity) + 1;
            ORDERED.emit(new Order(quantity, symbols[quantity & 3]));
        }
        return sum;
    }

    private long mark(int[] quantities) {
        long sum = 0;
        for (int quantity : quantities) {
            sum = (sum ^ quantity) + 1;
            ORDER.mark(quantity, symbols[quantity & 3]);
        }
        return sum;
    }
}
