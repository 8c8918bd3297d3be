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
        assertTruthful(sandbox.java(Counting.class, 500_000).recordedTo(output).run(), 500_000);
    }

    @Test
    void aDiskThatOthersFillLeavesAReadableTraceAndATruthfulSummary() throws Exception {
        Child record = sandbox.java(TwoParts.class).recordedTo(output).start();

        writeToFullDisk(record).resume();

        assertTruthful(record.awaitExit(), EVENTS);
    }

    @Test
    void aDiskThatHasRoomAgainGetsWhatWaitedInTheRings() throws Exception {
        Child record = sandbox.java(TwoParts.class).recordedTo(output).start();
        Child.Pause written = writeToFullDisk(record);

        disk.makeRoom();
        written.resume();

        assertThat(record.awaitExit().assertStatus(0).summary().events()).isEqualTo(EVENTS);
        FileTrees.copy(output, sandbox.output());
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(EVENTS));
        Trace.assertCountsUp(trace.events(), 0);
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
