package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.LossFiles;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every reader counts an event and a loss once, whichever chunks, snapshots, copies and cuts state it. */
class CountingOnceIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void snapshotsWithTheirCopyAndCut() throws Exception {
        sandbox.java(Flying.class, sandbox.output()).run().assertStatus(0);
        SortedSet<Object> held = new TreeSet<>();
        for (Path metadata : DaemonRig.find(sandbox.output(), "metadata")) {
            held.addAll(sandbox.read(metadata.getParent()).column("n"));
        }
        Totals expected =
                new Totals(held.size(), Map.of("overwritten", Flying.EVENTS - held.size(), "bad_arguments", 4L));
        Path cut = sandbox.directory().resolve("cut");
        sandbox.reader("export", sandbox.output(), "--format=ctf", "-o", cut).assertStatus(0);

        assertThat(sandbox.count(cut)).isEqualTo(expected);
        assertThat(LossFiles.asTraceCompassCounts(cut)).isEqualTo(expected.losses());

        FileTrees.copy(sandbox.output(), sandbox.directory().resolve("copy"));
        FileTrees.copy(cut, sandbox.output().resolve("cut"));
        FileTrees.copy(sandbox.directory().resolve("copy"), sandbox.output().resolve("copy"));
        FileTrees.delete(sandbox.directory().resolve("copy"));
        Trace all = sandbox.read();

        assertThat(all.column("n")).containsExactlyElementsOf(held);
        assertThat(all.losses()).isEqualTo(expected.losses());
    }

    static final class Flying {
        static final long EVENTS = 400 + 400 + 2500 + 20_000;

        public static void main(String[] args) throws Exception {
            try (Recording flight = Recording.builder(Path.of(args[0]))
                    .overwrite()
                    .option("buffer-size", "64k")
                    .start()) {
                long n = 0;
                for (int events : List.of(400, 400, 2500, 20_000)) {
                    for (int i = 0; i < events; i++) {
                        Counting.COUNT.mark(n++);
                    }
                    Counting.COUNT.mark("no number");
                    flight.snapshot();
                }
            }
        }
    }

    @Test
    void eachChunkCountsItsOwnLosses() throws Exception {
        sandbox.java(Rotating.class, sandbox.output()).run().assertStatus(0);

        assertLosses(sandbox.output(), 2 + 5);
        assertThat(DaemonRig.find(sandbox.output(), "metadata").stream().sorted())
                .hasSize(3)
                .satisfiesExactly(
                        first -> assertLosses(first.getParent(), 2),
                        second -> assertLosses(second.getParent(), 0),
                        third -> assertLosses(third.getParent(), 5));
    }

    static final class Rotating {
        public static void main(String[] args) throws Exception {
            try (Recording recording = Recording.start(Path.of(args[0]), "test:count")) {
                for (int losses : List.of(2, 0, 5)) {
                    Counting.COUNT.mark(losses);
                    for (int i = 0; i < losses; i++) {
                        Counting.COUNT.mark("no number");
                    }
                    if (losses < 5) {
                        recording.rotate();
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1h, 1", "1s, 2"})
    void aRelayCountsFromZeroInEachChunkWhetherItJoinsPartsOrCutsBetweenThem(String period, int chunks)
            throws Exception {
        RelayRig relays = new RelayRig(sandbox);
        Child service = relays.sending(
                        sandbox.java(Losing.class),
                        relays.start("--rotate-every", period).port())
                .start();
        for (int part = 1; part <= 2; part++) {
            Child.Pause pause = service.awaitPause("lost-" + part);
            String next = "chunk-00000" + (part + 1);
            Patience.await("the spool's next part")
                    .ignoreExceptions()
                    .until(() -> FileTrees.all(sandbox.runDirectory()).stream().anyMatch(path -> path.endsWith(next)));
            pause.resume();
        }
        service.awaitExit().assertStatus(0);

        assertLosses(sandbox.output(), 3);
        assertThat(DaemonRig.find(sandbox.output(), "metadata")).hasSizeGreaterThanOrEqualTo(chunks);
    }

    static final class Losing {
        public static void main(String[] args) throws Exception {
            for (int part = 1; part <= 3; part++) {
                Counting.COUNT.mark(part);
                Counting.COUNT.mark("no number");
                if (part < 3) {
                    Program.pause("lost-" + part);
                }
            }
        }
    }

    private void assertLosses(Path traces, long count) throws Exception {
        Map<String, Long> expected = count == 0 ? Map.of() : Map.of("bad_arguments", count);
        assertThat(sandbox.read(traces).losses()).isEqualTo(expected);
        assertThat(LossFiles.asTraceCompassCounts(traces)).isEqualTo(expected);
    }
}
