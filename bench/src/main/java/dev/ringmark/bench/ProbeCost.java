package dev.ringmark.bench;

import dev.ringmark.probe.Probes;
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

/** A hot loop around a tracepoint that nothing records, with and without a probe that does nothing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ProbeCost.LENGTH)
@Warmup(iterations = 4, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class ProbeCost {
    static final int LENGTH = 4096;

    private final int[] quantities = new Random(1).ints(LENGTH).toArray();

    @State(Scope.Thread)
    public static class Typed {
        @Setup
        public void attach() {
            ReferenceEvent.Ringmark.FILLED.attach(event -> {});
        }
    }

    @State(Scope.Thread)
    public static class Generic {
        @Setup
        public void attach() {
            Probes.attach("*", event -> {});
        }
    }

    @Benchmark
    public long none() {
        long sum = 0;
        for (int quantity : quantities) {
            sum = (sum ^ quantity) + 1;
            ReferenceEvent.Ringmark.FILLED.emit(new ReferenceEvent.Filled(sum, quantity));
        }
        return sum;
    }

    @Benchmark
    public long typed(Typed attached) {
        return none();
    }

    @Benchmark
    public long generic(Generic attached) {
        return none();
    }
}
