package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.StateDump;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RotationIT {
    private static final int BATCH = 20;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    enum Drainer {
        SERVICE,
        RECORD;

        /** Each option is a name and a value. */
        Command record(Command program, Path output, String... options) {
            List<String> flags = new ArrayList<>();
            for (int i = 0; i < options.length; i += 2) {
                flags.add("--" + options[i] + "=" + options[i + 1]);
                if (this == SERVICE) {
                    program.env(
                            "RINGMARK_" + options[i].toUpperCase(Locale.ROOT).replace('-', '_'), options[i + 1]);
                }
            }
            return this == SERVICE
                    ? program.env("RINGMARK_OUTPUT", output)
                    : program.recordedTo(output, flags.toArray(String[]::new));
        }
    }

    @ParameterizedTest
    @EnumSource
    void chunksReadAloneTogetherAndWithoutTheOldest(Drainer drainer) throws Exception {
        Exit exit = drainer.record(
                        sandbox.java(ThreeChunks.class),
                        sandbox.output(),
                        "rotate-size",
                        "256k",
                        "rate-limit",
                        "rare=1/h")
                .run()
                .assertStatus(0);
        long batches = exit.number("batches");

        Trace all = sandbox.read();
        assertThat(all.named("count")).hasSize((int) batches * BATCH);
        Trace.assertCountsUp(all.named("count"), 0);
        assertThat(all.losses()).isEqualTo(Map.of("bad_arguments", batches));
        assertThat(all.skips()).isEqualTo(Map.of("rate_limited", batches - 1));

        List<Path> chunks = chunksIn(sandbox.output());
        assertThat(chunks).hasSize(3);
        List<Trace> alone = new ArrayList<>();
        for (Path chunk : chunks) {
            Trace trace = sandbox.read(chunk);
            alone.add(trace);
            assertThat(trace.only("state").fields()).containsEntry("what", "<dump " + alone.size() + ">");
            assertThat(trace.named("count")).allMatch(event -> event.thread().equals("main"));
        }
        assertThat(alone.stream().flatMap(trace -> trace.events().stream()))
                .containsExactlyInAnyOrderElementsOf(all.events());
        assertThat(alone.stream().mapToLong(trace -> trace.totals().lost()).sum())
                .isEqualTo(batches);
        assertThat(alone.stream().mapToLong(trace -> trace.totals().skipped()).sum())
                .isEqualTo(batches - 1);

        Files.move(chunks.get(0), sandbox.directory().resolve("oldest"));
        Totals oldest = sandbox.count(sandbox.directory().resolve("oldest"));
        Totals rest = sandbox.count();
        assertThat(oldest.lost()).isPositive();
        assertThat(rest.lost()).isEqualTo(batches - oldest.lost());
        assertThat(rest.accountedFor()).isEqualTo(all.totals().accountedFor() - oldest.accountedFor());
    }

    @ParameterizedTest
    @EnumSource
    void aSizeLimitSpansRestartsKeepsTheNewestAndTouchesNothingElse(Drainer drainer) throws Exception {
        sandbox.java(Counting.class, 3).recordingItself().run().assertClean();
        Files.writeString(sandbox.output().resolve("notes.txt"), "mine");
        List<Path> foreign = FileTrees.files(sandbox.output());
        long foreignBytes = FileTrees.bytes(sandbox.output());

        Command twice = sandbox.java(Batches.class).inScript("\"$@\" 0 2 && \"$@\" 2 8");
        // With one ring, since the chunks of a thread that changes its CPU overlap.
        Exit exit = drainer.record(twice, sandbox.output(), "max-size", "320k", "buffers", "per-thread")
                .run()
                .assertStatus(0);

        assertThat(foreign).allMatch(Files::exists);
        Path note = sandbox.directory().resolve(exit.reported("note"));
        assertThat(FileTrees.files(note.getParent())).containsExactly(note);
        assertThat(FileTrees.bytes(sandbox.output()) - foreignBytes).isLessThanOrEqualTo(321 << 10);
        Trace trace = sandbox.read();
        assertThat(trace.named("test:count")).hasSize(3);
        List<Event> kept = trace.named("count");
        assertThat(kept).hasSizeBetween(2 * BATCH, 4 * BATCH + 1);
        Trace.assertCountsUp(kept, 8L * BATCH - kept.size());
    }

    @Test
    void chunksEndWithTheirTimeAndGoAtTheirAge() throws Exception {
        Map<Drainer, Child> children = new EnumMap<>(Drainer.class);
        for (Drainer drainer : Drainer.values()) {
            Command program = sandbox.java(Waiting.class, drainer);
            children.put(
                    drainer,
                    drainer.record(program, outputOf(drainer), "rotate-every", "200ms", "max-age", "3s")
                            .start());
        }
        for (Drainer drainer : Drainer.values()) {
            Child child = children.get(drainer);
            Child.Pause pause = child.awaitPause(drainer.name());
            Patience.await("the second chunk alone")
                    .ignoreExceptions()
                    .until(
                            () -> chunksIn(outputOf(drainer)),
                            chunks -> chunks.size() == 1 && chunks.get(0).endsWith("chunk-000002"));
            pause.resume();
            child.awaitExit().assertClean();
        }
        for (Drainer drainer : Drainer.values()) {
            assertThat(sandbox.read(outputOf(drainer)).column("n")).containsExactly(1L);
        }
    }

    private Path outputOf(Drainer drainer) {
        return sandbox.directory().resolve(drainer.name());
    }

    private static List<Path> chunksIn(Path output) throws IOException {
        return FileTrees.files(output).stream()
                .filter(file -> file.endsWith("metadata"))
                .map(Path::getParent)
                .toList();
    }

    /** Emits the batches from its first argument up to its second, each once the one before is on disk. */
    static final class Batches {
        static final Path OUTPUT = Path.of("traces");
        private static final Marker COUNT = Marker.define("count", "n %d text %s");

        public static void main(String[] args) throws IOException {
            for (int batch = Integer.parseInt(args[0]); batch < Integer.parseInt(args[1]); batch++) {
                Path stream = emit(batch);
                if (batch == 0) {
                    Program.report("note", Files.writeString(stream.resolveSibling("note.txt"), "mine"));
                }
            }
        }

        static Path emit(int batch) {
            for (int n = batch * BATCH; n < (batch + 1) * BATCH; n++) {
                COUNT.mark(n, "<event " + n + ">" + "x".repeat(4000));
            }
            return awaitOnDisk("<event " + ((batch + 1) * BATCH - 1) + ">");
        }

        static Path awaitOnDisk(String text) {
            while (true) {
                try {
                    for (Path stream : FileTrees.eventStreams(OUTPUT)) {
                        if (Files.readString(stream, StandardCharsets.ISO_8859_1)
                                .contains(text)) {
                            return stream;
                        }
                    }
                } catch (IOException | UncheckedIOException deletedMeanwhile) {
                    // The next round sees what is left.
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
        }
    }

    /** Loses and skips an event with each batch, and gives each chunk's state dump the time to get there. */
    static final class ThreeChunks {
        public static void main(String[] args) {
            Marker state = Marker.define("state", "what %s");
            Marker misused = Marker.define("misused", "n %d");
            Marker rare = Marker.define("rare", "");
            AtomicInteger dumps = new AtomicInteger();
            StateDump.register(() -> state.mark("<dump " + dumps.incrementAndGet() + ">"));
            int batches = 0;
            for (int chunks = 1; chunks < 3; ) {
                misused.mark("no number");
                rare.mark();
                Path recording = Batches.emit(batches++).getParent().getParent();
                chunks += Files.exists(recording.resolve("chunk-00000" + (chunks + 1))) ? 1 : 0;
                Batches.awaitOnDisk("<dump " + chunks + ">");
            }
            Program.report("batches", batches);
        }
    }

    static final class Waiting {
        public static void main(String[] args) throws IOException {
            Counting.COUNT.mark(0);
            Program.pause(args[0]);
            Counting.COUNT.mark(1);
        }
    }
}
