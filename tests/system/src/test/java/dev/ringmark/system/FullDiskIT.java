package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Tmpfs;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The disk that holds the trace runs out of room. */
class FullDiskIT {
    private static final int EVENTS = 20_000;
    private static final String NO_SPACE = "No space left on device";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Tmpfs disk;
    private Path output;

    @BeforeEach
    void mountDisk() throws Exception {
        disk = Tmpfs.mount(sandbox, "size=2m");
        output = disk.resolve("traces");
    }

    @Test
    void aTraceThatOutgrowsTheDiskStaysReadableAndTheSummaryTruthful() throws Exception {
        assertTruthful(
                sandbox.java(Counting.class, 500_000)
                        .recordedTo(output, "--min-free", "0")
                        .run(),
                500_000);
    }

    @Test
    void aDiskThatOthersFillLeavesAReadableTraceAndATruthfulSummary() throws Exception {
        Child record = sandbox.java(TwoParts.class)
                .recordedTo(output, "--min-free", "0")
                .start();

        writeToFullDisk(record).resume();

        assertTruthful(record.awaitExit(), EVENTS);
    }

    @Test
    void aDiskThatHasRoomAgainGetsWhatWaitedInTheRings() throws Exception {
        Child record = sandbox.java(TwoParts.class)
                .recordedTo(output, "--min-free", "0")
                .start();
        Child.Pause written = writeToFullDisk(record);

        disk.makeRoom();
        written.resume();

        assertThat(record.awaitExit().assertStatus(0).summary().events()).isEqualTo(EVENTS);
        FileTrees.copy(output, sandbox.output());
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(EVENTS));
        Trace.assertCountsUp(trace.events(), 0);
    }

    @Test
    void byDefaultATraceLeavesATwentiethOfTheDiskFree() throws Exception {
        Tmpfs larger = Tmpfs.mount(sandbox, "size=16m");

        Exit exit = sandbox.java(Counting.class, 1_000_000)
                .recordedTo(larger.resolve("traces"))
                .run();

        assertThat(exit.assertStatus(1).onlyMessage()).contains("819.2 KiB that min-free leaves");
        assertThat(exit.summary().lost())
                .isPositive()
                .isEqualTo(1_000_000 - exit.summary().events());
        assertThat(larger.resolve("traces").toFile().getUsableSpace()).isBetween(700L << 10, 1L << 20);
    }

    @Test
    void withALimitOnSizeTheOldestChunksMakeRoomAtThatFloor() throws Exception {
        Path traces = Tmpfs.mount(sandbox, "size=8m").resolve("traces");

        Exit exit = sandbox.java(Counting.class, 1_000_000)
                .recordedTo(traces, "--max-size", "1g")
                .run();

        assertThat(exit.assertClean().summary().events()).isEqualTo(1_000_000);
        assertThat(traces.toFile().getUsableSpace()).isGreaterThan(400L << 10);
    }

    @Test
    void aSnapshotThatWouldPassTheFloorIsRefused() throws Exception {
        Exit exit = sandbox.java(Counting.class, 100_000)
                .recordedTo(output, "--when-full", "overwrite", "--min-free", "50%")
                .run();

        assertThat(exit.assertStatus(1).messages()).anyMatch(line -> line.contains("1 MiB that min-free leaves"));
    }

    @Test
    void aRotationThatCannotBeWrittenFails() throws Exception {
        Child record = sandbox.java(TwoParts.class)
                .recordedTo(output, "--min-free", "0")
                .start();
        Child.Pause written = writeToFullDisk(record);

        Exit rotate = sandbox.tool("rotate", "record").run();
        written.resume();

        assertThat(rotate.assertStatus(1).onlyMessage()).contains("cannot write to " + output);
        assertThat(rotate.output()).isEmpty();
        record.awaitExit();
    }

    private Child.Pause writeToFullDisk(Child record) throws IOException {
        Child.Pause started = record.awaitPause("started");
        // A draft of the metadata may vanish while the directory is listed.
        Patience.await("the first packet")
                .ignoreExceptions()
                .until(() -> FileTrees.eventStreams(output).stream()
                        .anyMatch(stream -> stream.toFile().length() > 0));
        disk.fill();
        started.resume();
        record.awaitMessage(NO_SPACE);
        return record.awaitPause("written");
    }

    private void assertTruthful(Exit exit, long emitted) throws Exception {
        assertThat(exit.assertStatus(1).onlyMessage()).contains(NO_SPACE);
        SummaryLine summary = exit.summary();
        assertThat(summary.lost()).isPositive().isEqualTo(emitted - summary.events());
        FileTrees.copy(output, sandbox.output());
        Totals totals = sandbox.count();
        assertThat(totals.events()).isPositive().isEqualTo(summary.events());
        assertThat(totals.lost()).as("the losses that the trace itself admits").isEqualTo(summary.lost());
    }

    static final class TwoParts {
        public static void main(String[] args) throws IOException {
            Counting.COUNT.mark(0);
            Program.pause("started");
            for (int n = 1; n < EVENTS; n++) {
                Counting.COUNT.mark(n);
            }
            Program.pause("written");
        }
    }
}
