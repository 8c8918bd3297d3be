package dev.ringmark.bench;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.recording.Recording;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A hot loop with and without instrumentation that is off. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(OffCost.LENGTH)
@Warmup(iterations = 4, time = 250, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class OffCost {
    static final int LENGTH = 4096;

    private static final Marker ORDER = ReferenceEvent.Ringmark.ORDER;

    private final int[] quantities = new Random(1).ints(LENGTH).toArray();

    /** As in production, the marker has been on before: code that all markers share was compiled with it live. */
    @Setup
    public void recordForAWhile() throws IOException {
        try (Scratch scratch = Scratch.create()) {
            Recording recording = Recording.start(scratch.path());
            for (int i = 0; i < 500; i++) {
                withMarker();
                withTracepoint();
                withSpan();
            }
            recording.stop();
        }
    }

    @Benchmark
    public long bare() {
        long sum = 0;
        for (int quantity : quantities) {
            sum = (sum ^ quantity) + 1;
        }
        return sum;
    }

    @Benchmark
    public long withMarker() {
        long sum = 0;
        for (int quantity : quantities) {
            sum = (sum ^ quantity) + 1;
            ORDER.mark(sum, quantity);
        }
        return sum;
    }

    @Benchmark
    public long withTracepoint() {
        long sum = 0;
        for (int quantity : quantities) {
            sum = (sum ^ quantity) + 1;
            ReferenceEvent.Ringmark.FILLED.emit(new ReferenceEvent.Filled(sum, quantity));
        }
        return sum;
    }

    @Benchmark
    @SuppressWarnings("try")
    public long withSpan() {
        long sum = 0;
        for (int quantity : quantities) {
            try (Span span = ORDER.span(sum, quantity)) {
                sum = (sum ^ quantity) + 1;
            }
        }
        return sum;
    }
}
