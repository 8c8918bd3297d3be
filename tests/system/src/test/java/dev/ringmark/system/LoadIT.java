package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bursts, overflows and unusual numbers of cores. */
class LoadIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aBurstAtStartUpIsNotLostUnderTheRecordCommand() throws Exception {
        sandbox.java(Counting.class, 100_000).recorded().run().assertClean();

        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(100_000));
        Trace.assertCountsUp(trace.events(), 0);
    }

    @Test
    void aBurstAtStartUpIsNotLostInsideTheService() throws Exception {
        sandbox.java(Counting.class, 100_000).recordingItself().run().assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(100_000));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSmallRingThatOverflowsToTheEndAccountsForEveryEvent(boolean insideService) throws Exception {
        Command writers = sandbox.java(Writers.class, 8, 50_000);
        Command recording = insideService
                ? writers.recordingItself().env("RINGMARK_BUFFER_SIZE", "64k")
                : writers.recorded("--buffer-size", "64k");

        SummaryLine summary = recording.run().assertClean().summary();

        Totals totals = sandbox.count();
        assertThat(totals.losses()).containsOnlyKeys("rings_full");
        assertThat(totals.accountedFor()).isEqualTo(400_000);
        assertThat(summary.events()).isPositive().isEqualTo(totals.events());
        assertThat(summary.lost()).isEqualTo(totals.lost());
    }

    @Test
    void aCpuNumberAboveTheCpuCountLosesNothing() throws Exception {
        Needs.program("taskset");
        assumeTrue(sandbox.command("taskset", "-c", "1", "true").run().status() == 0, "CPU 1 is not available");

        sandbox.java(Writers.class, 4, 5000)
                .under("taskset", "-c", "1")
                .recorded()
                .run()
                .assertClean();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(20_000));
    }

    @Test
    void with192CoresAllEventsArrive() throws Exception {
        sandbox.java(Writers.class, 200, 100)
                .jvm("-XX:ActiveProcessorCount=192")
                .recorded()
                .run()
                .assertClean();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(20_000));
    }

    @Test
    void with192CoresTheDefaultsFitDockersSharedMemory() throws Exception {
        Child service = sandbox.java(Counting.class, 1, "end")
                .jvm("-XX:ActiveProcessorCount=192")
                .recordingItself()
                .start();
        Child.Pause end = service.awaitPause("end");

        assertThat(FileTrees.bytes(sandbox.runDirectory())).isBetween(1L << 20, 64L << 20);
        end.resume();
        service.awaitExit().assertSilent();
    }
}
