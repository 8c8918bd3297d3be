package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.recording.Recording;
import dev.ringmark.recording.RecordingSummary;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@link Recording}, from a service that starts and stops its own recordings. */
class RecordingApiIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void twoRecordingsAtOnceEachGetTheirOwnSelectionAndPeriod() throws Exception {
        Exit exit = sandbox.java(Overlapping.class, sandbox.output()).run().assertSilent();

        Path first = Path.of(exit.reported("first"));
        Trace counts = sandbox.read(first);
        Trace everything = sandbox.read(Path.of(exit.reported("second")));
        assertThat(counts.names()).containsOnly("test:count");
        assertThat(counts.column("n")).containsExactly(1L, 2L);
        assertThat(everything.column("n")).containsExactly(2L, 2L, 3L, 3L);
        assertThat(exit.reported("summary")).isEqualTo("2 0 " + FileTrees.bytes(first.resolve("chunk-000001")));
        assertThat(exit.reported("enabled")).isEqualTo("false");
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void aRecordingRunsBesideTheRecordCommandAndIsFinishedAtExit() throws Exception {
        Path own = sandbox.directory().resolve("own");

        sandbox.java(NeverStopped.class, own).recorded().run().assertClean();

        assertThat(sandbox.read().column("n")).containsExactly(0L, 1L);
        assertThat(sandbox.read(own).column("n")).containsExactly(1L);
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void switchedOffARecordingDoesNothingAndDoesNotThrow() throws Exception {
        Exit exit = sandbox.java(Overlapping.class, sandbox.output())
                .env("RINGMARK_ENABLED", false)
                .run();

        assertThat(exit.assertSilent().reported("summary")).isEqualTo("0 0 0");
        assertThat(sandbox.output()).doesNotExist();
    }

    @Test
    void recordingsStartedAndStoppedUnderLiveWritersHoldAGaplessRunOfEach() throws Exception {
        Exit exit = sandbox.java(UnderLiveWriters.class, sandbox.output()).run().assertSilent();

        for (int round = 0; round < UnderLiveWriters.ROUNDS; round++) {
            Trace trace = sandbox.read(sandbox.output().resolve("round-" + round));
            assertThat(trace.totals()).isEqualTo(Totals.lossless(exit.number("events-" + round)));
            for (int writer = 0; writer < UnderLiveWriters.WRITERS; writer++) {
                List<Event> run = trace.byThread().get("writer-" + writer);
                Trace.assertCountsUp(run, run.get(0).number("n"));
                String key = round + "-" + writer;
                // One call may have been under way when start returned.
                assertThat(run.get(0).number("n")).isLessThanOrEqualTo(exit.number("after-start-" + key) + 1);
                assertThat(run.get(run.size() - 1).number("n"))
                        .isGreaterThanOrEqualTo(exit.number("before-stop-" + key) - 1);
            }
        }
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void anInterruptedThreadRecordsAndStaysInterrupted() throws Exception {
        Path own = sandbox.directory().resolve("own");

        Exit exit = sandbox.java(Interrupted.class, own).recorded().run().assertClean();

        assertThat(exit.output().lines())
                .containsExactly("loaded=true", "started=true", "defined=true", "stopped=true");
        assertThat(sandbox.read().column("n")).containsExactly(0L, 1L, 2L);
        assertThat(sandbox.read(own).column("n")).containsExactly(1L);
    }

    static final class Overlapping {
        public static void main(String[] args) throws IOException {
            Path output = Path.of(args[0]);
            markBoth(0);
            Recording first = Recording.start(output, "*:count");
            markBoth(1);
            try (Recording second = Recording.builder(output)
                    .buffers(Recording.Buffers.PER_THREAD)
                    .bufferSize(1 << 20)
                    .start()) {
                markBoth(2);
                first.close();
                markBoth(3);
                Program.report("second", second.directory());
            }
            markBoth(4);
            RecordingSummary summary = first.stop();
            Program.report("first", summary.directory());
            Program.report("summary", summary.events() + " " + summary.lost() + " " + summary.bytes());
            Program.report("enabled", Counting.COUNT.enabled());
        }

        private static void markBoth(int n) {
            Counting.COUNT.mark(n);
            Writers.STEP.mark(0, n);
        }
    }

    static final class NeverStopped {
        public static void main(String[] args) throws IOException {
            Counting.COUNT.mark(0);
            Recording.start(Path.of(args[0]));
            Counting.COUNT.mark(1);
        }
    }

    static final class UnderLiveWriters {
        static final int ROUNDS = 4;
        static final int WRITERS = 8;

        private static final AtomicLongArray RETURNED = new AtomicLongArray(WRITERS);
        private static volatile boolean done;

        public static void main(String[] args) throws Exception {
            List<Thread> writers = Program.startWriters(WRITERS, UnderLiveWriters::write);
            try {
                for (int round = 0; round < ROUNDS; round++) {
                    recordOnce(Path.of(args[0], "round-" + round), round);
                }
            } finally {
                done = true;
            }
            Program.join(writers);
        }

        /** Paced, so that the traces stay small enough to compare. */
        private static void write(int writer) {
            for (long n = 0; !done; n++) {
                Writers.STEP.mark(writer, n);
                RETURNED.set(writer, n + 1);
                if (n % 4 == 0) {
                    LockSupport.parkNanos(100_000);
                }
            }
        }

        private static void recordOnce(Path output, int round) throws IOException {
            Recording recording = Recording.builder(output)
                    .buffers(round % 2 == 0 ? Recording.Buffers.PER_CORE : Recording.Buffers.PER_THREAD)
                    .start();
            long[] afterStart = progress();
            for (int writer = 0; writer < WRITERS; writer++) {
                while (RETURNED.get(writer) < afterStart[writer] + 200) {
                    LockSupport.parkNanos(100_000);
                }
            }
            long[] beforeStop = progress();
            Program.report("events-" + round, recording.stop().events());
            for (int writer = 0; writer < WRITERS; writer++) {
                Program.report("after-start-" + round + "-" + writer, afterStart[writer]);
                Program.report("before-stop-" + round + "-" + writer, beforeStop[writer]);
            }
        }

        private static long[] progress() {
            return IntStream.range(0, WRITERS).mapToLong(RETURNED::get).toArray();
        }
    }

    /** An interrupt closes any file channel that its thread touches. */
    static final class Interrupted {
        public static void main(String[] args) throws IOException {
            Thread thread = Thread.currentThread();
            thread.interrupt();
            Counting.COUNT.mark(0);
            Program.report("loaded", thread.isInterrupted());
            Recording recording = Recording.start(Path.of(args[0]));
            Program.report("started", thread.isInterrupted());
            Marker.define("test:late", "n %d").mark(1);
            Program.report("defined", thread.isInterrupted());
            recording.stop();
            Program.report("stopped", thread.isInterrupted());
            Counting.COUNT.mark(2);
        }
    }
}
