package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.StateDump;
import dev.ringmark.recording.Recording;
import dev.ringmark.recording.Ringmark;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A service that operates its own recordings: snapshots, restarts after a crash, and many starts and stops. */
class InProcessOperationIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theApiTakesSnapshotsAndRotates() throws Exception {
        Path chunks = sandbox.directory().resolve("chunks");
        Path api = sandbox.directory().resolve("api");
        Exit exit = sandbox.java(ByApi.class, api, chunks)
                .recordingItself()
                .env("RINGMARK_WHEN_FULL", "overwrite")
                .env("RINGMARK_BUFFER_SIZE", "1m")
                .run()
                .assertSilent();

        assertThat(sandbox.read(Path.of(exit.reported("own"))).names()).endsWith("test:count", "test:state");
        assertThat(exit.number("all")).isEqualTo(2);
        assertThat(exit.reported("refused")).contains("only a recording that overwrites");
        assertThat(piecesIn(api)).containsExactly("snapshot-000001", "snapshot-000002", "snapshot-000003");
        assertThat(piecesIn(sandbox.output())).containsExactly("snapshot-000001", "snapshot-000002");
        Path first = Path.of(exit.reported("chunks"), "chunk-000001");
        assertThat(sandbox.read(first).column("n")).containsExactly(1L);
        assertThat(sandbox.read(first.resolveSibling("chunk-000002")).column("n"))
                .containsExactly(2L);
    }

    @Test
    void aTriggerTakesOneSnapshotInAnInterval() throws Exception {
        Child service = sandbox.java(Counting.class, 1000, "done")
                .recordingItself()
                .env("RINGMARK_WHEN_FULL", "overwrite")
                .env("RINGMARK_TRIGGER", "test:count if n >= 500")
                .env("RINGMARK_TRIGGER_INTERVAL", "1h")
                .start();
        Child.Pause done = service.awaitPause("done");
        Patience.await("the snapshot")
                .ignoreExceptions()
                .until(() -> !piecesIn(sandbox.output()).isEmpty());
        Trace triggered = sandbox.read();
        done.resume();
        service.awaitExit().assertSilent();

        assertThat(triggered.events()).hasSizeGreaterThan(500);
        Trace.assertCountsUp(triggered.events(), 0);
        assertThat(piecesIn(sandbox.output())).as("with the one at exit").hasSize(2);
    }

    @Test
    void aRestartedServiceRecoversItsPredecessor() throws Exception {
        for (String whenFull : List.of("discard", "overwrite")) {
            Path output = sandbox.output().resolve(whenFull);
            crashing()
                    .env("RINGMARK_OUTPUT", output)
                    .env("RINGMARK_WHEN_FULL", whenFull)
                    .run();
            Exit successor = sandbox.java(Counting.class, 0)
                    .env("RINGMARK_SERVICE", "crashing")
                    .env("RINGMARK_OUTPUT", output)
                    .run();

            assertThat(successor.assertStatus(0).onlyMessage())
                    .contains("recovered from process", "5000 events, 0 lost");
            Trace trace = sandbox.read(output);
            assertThat(trace.totals()).isEqualTo(Totals.lossless(5000));
            Trace.assertCountsUp(trace.events(), 0);
            assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
        }
    }

    @Test
    void aCrashLoopWhoseOutputGoesWithItsContainerLeavesBoundedRings() throws Exception {
        for (int run = 0; run < 4; run++) {
            Path output = sandbox.directory().resolve("container-" + run);
            crashing().env("RINGMARK_OUTPUT", output).run();
            sandbox.command("rm", "-r", output).run().assertSilent();
        }
        // A crash could cut its message off.
        Child last = sandbox.java(Counting.class, 1, "written")
                .env("RINGMARK_SERVICE", "crashing")
                .env("RINGMARK_BUFFER_SIZE", "1m")
                .recordingItself()
                .start();
        last.awaitPause("written");

        last.awaitMessage("deleted the rings of an earlier run");
        assertThat(last.messages()).hasLineCount(1);
        assertThat(FileTrees.files(sandbox.runDirectory()))
                .filteredOn(file -> file.endsWith("rings"))
                .hasSize(3);
    }

    @Test
    void aThousandRecordingsUnderFiftyWritersLeaveNothingBehind() throws Exception {
        Exit exit = sandbox.java(Churn.class, sandbox.output()).run().assertSilent();

        assertThat(exit.number("events")).isPositive();
        assertThat(exit.reported("after")).isEqualTo(exit.reported("before"));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void aStateDumpThatFillsChunksDoesNotKeepAskingForTheNext() throws Exception {
        Exit exit = sandbox.java(LargeState.class)
                .recordingItself()
                .env("RINGMARK_ROTATE_SIZE", "64k")
                .run()
                .assertSilent();

        assertThat(exit.number("dumps")).isLessThan(LargeState.ENDLESS);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(exit.number("dumps") * LargeState.EVENTS));
    }

    @Test
    void aDeletedLockFileIsRestoredAndTheRingsStay() throws Exception {
        Child service = sandbox.java(Counting.class, 5, "written")
                .recordingItself()
                .env("RINGMARK_WHEN_FULL", "overwrite")
                .start();
        Child.Pause written = service.awaitPause("written");
        InstanceDirectory instance =
                RunDirectory.open(sandbox.runDirectory()).instances().get(0);
        Files.delete(instance.path().resolve("alive"));
        Files.setLastModifiedTime(sandbox.runDirectory().resolve("requests"), FileTime.fromMillis(0));
        Patience.await("the new lock").until(instance::isAlive);
        written.process().destroyForcibly();
        service.awaitExit();

        sandbox.ringmark("recover").run().assertStatus(0);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(5));
    }

    private Command crashing() {
        return sandbox.java(Crash.class).env("RINGMARK_SERVICE", "crashing").env("RINGMARK_BUFFER_SIZE", "1m");
    }

    private static List<String> piecesIn(Path output) throws IOException {
        return FileTrees.files(output).stream()
                .filter(file -> file.endsWith("metadata"))
                .map(file -> file.getParent().getFileName().toString())
                .filter(name -> !name.startsWith("."))
                .sorted()
                .toList();
    }

    static final class ByApi {
        static final Marker STATE = Marker.define("test:state", "");

        public static void main(String[] args) throws Exception {
            StateDump.register(STATE::mark);
            try (Recording flight = Recording.builder(Path.of(args[0]))
                            .overwrite()
                            .option("buffer-size", "1m")
                            .start();
                    Recording chunks = Recording.start(Path.of(args[1]), "test:count")) {
                Counting.COUNT.mark(1);
                Program.report("own", flight.snapshot().directory());
                Program.report("all", Ringmark.snapshot().size());
                chunks.rotate();
                Counting.COUNT.mark(2);
                Program.report("chunks", chunks.directory());
                chunks.snapshot();
            } catch (IllegalStateException e) {
                Program.report("refused", e.getMessage());
            }
        }
    }

    /** Ends when its state dumps have stopped coming. */
    static final class LargeState {
        static final int EVENTS = 10_000;
        static final int ENDLESS = 20;

        public static void main(String[] args) throws InterruptedException {
            Semaphore dumped = new Semaphore(0);
            StateDump.register(() -> {
                for (int n = 0; n < EVENTS; n++) {
                    Counting.COUNT.mark(n);
                }
                dumped.release();
            });
            // The registration's, and the one for the chunk that it has filled.
            int dumps = 2;
            dumped.acquire(dumps);
            while (dumps < ENDLESS && dumped.tryAcquire(2, TimeUnit.SECONDS)) {
                dumps++;
            }
            Program.report("dumps", dumps);
        }
    }

    static final class Crash {
        public static void main(String[] args) throws IOException {
            Counting.main(new String[] {"5000"});
            Runtime.getRuntime().halt(1);
        }
    }

    static final class Churn {
        private static final long SETTLING_NS = TimeUnit.SECONDS.toNanos(30);

        public static void main(String[] args) throws Exception {
            Program.startWriters(50, writer -> {
                for (long n = 0; ; n++) {
                    Counting.COUNT.mark(n);
                    LockSupport.parkNanos(5_000_000);
                }
            });
            Path output = Path.of(args[0]);
            long events = cycle(output, 10);
            String before = settledUse(null);
            events += cycle(output, 1000);
            Program.report("before", before);
            Program.report("after", settledUse(before));
            Program.report("events", events);
            System.exit(0);
        }

        private static long cycle(Path output, int recordings) throws IOException {
            long events = 0;
            for (int i = 0; i < recordings; i++) {
                Recording.Builder builder = Recording.builder(output).bufferSize(256 << 10);
                Recording recording = (i % 2 == 0 ? builder : builder.overwrite()).start();
                Counting.COUNT.mark(-1);
                events += recording.stop().events();
                try (Stream<Path> files = Files.walk(recording.directory())) {
                    files.sorted(Comparator.reverseOrder())
                            .forEach(file -> file.toFile().delete());
                }
            }
            return events;
        }

        /** Waits until no rings are mapped and only the control thread is left, and all else is as expected. */
        private static String settledUse(String expected) throws IOException {
            long startNs = System.nanoTime();
            String use;
            do {
                System.gc();
                LockSupport.parkNanos(20_000_000);
                use = use();
            } while (System.nanoTime() - startNs < SETTLING_NS
                    && !(expected == null ? use.startsWith("0 mappings, 1 threads") : use.equals(expected)));
            return use;
        }

        private static String use() throws IOException {
            long mappings = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                    .filter(line -> line.contains("/rings"))
                    .count();
            long threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("ringmark-"))
                    .count();
            try (Stream<Path> shared = Files.walk(Path.of(System.getenv("RINGMARK_DIR")))) {
                return mappings + " mappings, " + threads + " threads, "
                        + Path.of("/proc/self/fd").toFile().list().length + " descriptors, "
                        + shared.mapToLong(file -> Files.isRegularFile(file)
                                        ? file.toFile().length()
                                        : 0)
                                .sum()
                        + " shared bytes";
            }
        }
    }
}
