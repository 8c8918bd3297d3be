package dev.ringmark.bench;

import dev.ringmark.recording.Recording;
import dev.ringmark.recording.RecordingSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The cost of one recorded event, in bursts that fit both recorders' default buffers, with their consumers writing to
 * disk. A dropped event is cheap, so a run that loses one fails.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(OnCost.BURST)
@Warmup(iterations = 25)
@Measurement(iterations = 40)
@SuppressWarnings("NullAway.Init") // JMH calls the setup methods.
public class OnCost {
    static final int BURST = 250_000;

    /** Several times what either consumer needs to write a burst. */
    private static final long PAUSE_MS = 30;

    /** Short loops in a method of their own get a full compilation, where one long loop gets an on-stack one. */
    private static final int CHUNK = 1000;

    @State(Scope.Thread)
    public static class RingmarkOn {
        long emitted;
        private Scratch scratch;
        private Recording recording;

        @Setup
        public void start() throws IOException {
            scratch = Scratch.create();
            recording = Recording.builder(scratch.path()).buffers(buffers()).start();
        }

        @TearDown
        public void checkNothingLost() throws IOException {
            RecordingSummary summary = recording.stop();
            scratch.close();
            requireAll(emitted, summary.events());
        }

        Recording.Buffers buffers() {
            return Recording.Buffers.PER_CORE;
        }
    }

    @State(Scope.Thread)
    public static class RingmarkPerThreadOn extends RingmarkOn {
        @Override
        Recording.Buffers buffers() {
            return Recording.Buffers.PER_THREAD;
        }
    }

    @State(Scope.Thread)
    public static class JfrOn {
        long emitted;
        private Scratch scratch;
        private Path file;
        private jdk.jfr.Recording recording;

        @Setup
        public void start() throws IOException {
            scratch = Scratch.create();
            file = scratch.path().resolve("events.jfr");
            recording = ReferenceEvent.Jfr.record(file);
        }

        @TearDown
        public void checkNothingLost() throws IOException {
            recording.stop();
            long recorded = ReferenceEvent.Jfr.count(file);
            scratch.close();
            requireAll(emitted, recorded);
        }
    }

    @Setup(Level.Iteration)
    public void letConsumerCatchUp() throws InterruptedException {
        Thread.sleep(PAUSE_MS);
    }

    @Benchmark
    public void nanoTime(Blackhole sink) {
        for (int done = 0; done < BURST; done += CHUNK) {
            sink.consume(readClock());
        }
    }

    @Benchmark
    public void marker(RingmarkOn state) {
        for (int done = 0; done < BURST; done += CHUNK) {
            state.emitted = mark(state.emitted);
        }
    }

    @Benchmark
    public void markerPerThread(RingmarkPerThreadOn state) {
        marker(state);
    }

    @Benchmark
    public void tracepoint(RingmarkOn state) {
        for (int done = 0; done < BURST; done += CHUNK) {
            state.emitted = emit(state.emitted);
        }
    }

    /** A burst has as many events as the others. */
    @Benchmark
    @OperationsPerInvocation(BURST / 2)
    public void span(RingmarkOn state) {
        for (int done = 0; done < BURST / 2; done += CHUNK) {
            state.emitted = beginAndEnd(state.emitted);
        }
    }

    @Benchmark
    public void jfr(JfrOn state) {
        for (int done = 0; done < BURST; done += CHUNK) {
            state.emitted = commit(state.emitted);
        }
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static long readClock() {
        long sum = 0;
        for (int i = 0; i < CHUNK; i++) {
            sum += System.nanoTime();
        }
        return sum;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static long mark(long firstId) {
        for (int i = 0; i < CHUNK; i++) {
            ReferenceEvent.Ringmark.ORDER.mark(firstId + i, i);
        }
        return firstId + CHUNK;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static long emit(long firstId) {
        for (int i = 0; i < CHUNK; i++) {
            ReferenceEvent.Ringmark.FILLED.emit(new ReferenceEvent.Filled(firstId + i, i));
        }
        return firstId + CHUNK;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static long beginAndEnd(long firstId) {
        for (int i = 0; i < CHUNK; i++) {
            ReferenceEvent.Ringmark.ORDER.span(firstId + i, i).close();
        }
        return firstId + 2 * CHUNK;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static long commit(long firstId) {
        for (int i = 0; i < CHUNK; i++) {
            ReferenceEvent.Jfr.emit(firstId + i, i);
        }
        return firstId + CHUNK;
    }

    private static void requireAll(long emitted, long recorded) {
        if (recorded != emitted) {
            throw new IllegalStateException(
                    recorded + " of " + emitted + " events were recorded: the run does not count");
        }
    }
}
