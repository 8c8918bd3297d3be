package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.DaemonPrograms.Steady;
import dev.ringmark.system.DaemonPrograms.Stepping;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Traces that are compressed on disk. The sandbox has babeltrace2 read each after {@code zstd -d}. */
class CompressionIT {
    /** Its header, thread and number. */
    private static final int PLAIN_EVENT_BYTES = 14;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig daemons = new DaemonRig(sandbox);

    @Test
    void recordWritesFilesThatEveryReaderTakesAndThatExportMakesPlain() throws Exception {
        record(100_000, "--compress").assertStatus(0);

        assertCompressed(100_000);
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(100_000));
        Trace.assertCountsUp(trace.events(), 0);
        Path cut = sandbox.directory().resolve("cut");
        sandbox.reader("export", "--format", "ctf", "-o", cut, sandbox.output()).assertStatus(0);
        assertThat(FileTrees.eventStreams(cut)).isNotEmpty().noneMatch(CompressionIT::isCompressed);
        assertThat(sandbox.count(cut)).isEqualTo(Totals.lossless(100_000));
    }

    @Test
    void aLimitOnSizeCountsCompressedBytes() throws Exception {
        record(300_000, "--compress", "--max-size=3m").assertStatus(0);

        assertThat(300_000 * PLAIN_EVENT_BYTES).isGreaterThan(3 << 20);
        assertThat(DaemonRig.find(sandbox.output(), "metadata")).hasSizeGreaterThan(1);
        assertThat(daemons.countInOrder().values()).containsExactly(300_000L);
    }

    @Test
    void aDaemonGoesOnAfterHalfAFrame() throws Exception {
        daemons.configure("[all]", "output = traces", "compress = yes");
        Child daemon = daemons.start();
        Child service = sandbox.java(Stepping.class, "a", 20_000, 40_000).start();
        Child.Pause half = service.awaitPause("a-20000");
        sandbox.awaitEventsOnDisk(events -> events == 20_000);
        DaemonRig.kill(daemon);
        appendHalfAFrame();
        half.resume();
        service.awaitPause("a-40000").resume();
        service.awaitExit().assertStatus(0);

        daemon = daemons.start();
        daemons.awaitFinishedTraces(sandbox.output(), 1);
        daemons.stop(daemon);

        assertThat(FileTrees.eventStreams(sandbox.output())).allMatch(CompressionIT::isCompressed);
        assertThat(daemons.countInOrder()).isEqualTo(Map.of(service.pid(), 40_000L));
    }

    @Test
    void aServiceWithoutZstdFinishesTheTraceOfACommandThatWasKilled() throws Exception {
        Child service = sandbox.java(Steady.class, "progress").start();
        Path progress = sandbox.directory().resolve("progress");
        Patience.await("the service").until(() -> Steady.returned(progress) > 0);
        Child command = sandbox.ringmark("record", "--pid", service.pid(), "--compress", "-o", sandbox.output())
                .start();
        sandbox.awaitEventsOnDisk(events -> events > 1000);

        DaemonRig.kill(command);
        daemons.awaitFinishedTraces(sandbox.output(), 1);

        assertThat(FileTrees.eventStreams(sandbox.output())).allMatch(CompressionIT::isCompressed);
        Trace trace = sandbox.read();
        Trace.assertCountsUp(trace.events(), trace.events().get(0).number("n"));
        assertThat(trace.losses()).isEmpty();
    }

    @Test
    void aFlightRecordersSnapshotsAreCompressed() throws Exception {
        sandbox.tool("start", "box", "-o", sandbox.output(), "--when-full=overwrite", "--compress")
                .run()
                .assertStatus(0);
        Child service = sandbox.java(Counting.class, 100_000, "written").start();
        service.awaitPause("written");

        sandbox.tool("snapshot", "box").run().assertStatus(0);

        assertCompressed(100_000);
        assertThat(daemons.countInOrder()).isEqualTo(Map.of(service.pid(), 100_000L));
    }

    @Test
    void aRelayCompressesWhatItReceivesAndGoesOnAfterHalfAFrame() throws Exception {
        RelayRig relays = new RelayRig(sandbox);
        try (FaultyLink link = new FaultyLink()) {
            RelayRig.Running relay = relays.start("--compress");
            link.leadTo(relay.port());
            link.stallAfter(700_001);
            Child sender = relays.sending(sandbox.java(Counting.class, 200_000), link.port())
                    .start();
            sandbox.awaitEventsOnDisk(events -> events > 0 && link.faults() == 1);

            DaemonRig.kill(relay.child());
            appendHalfAFrame();
            link.stallAfter(Long.MAX_VALUE);
            link.leadTo(relays.start("--compress").port());
            link.hangUp();
            sender.awaitExit();
            sandbox.tool("send").run().assertStatus(0);
        }
        assertCompressed(200_000);
        assertThat(daemons.countInOrder().values()).containsExactly(200_000L);
    }

    @Test
    void aServiceThatRecordsItselfSaysThatItCannot() throws Exception {
        Exit exit = sandbox.java(Counting.class, 10)
                .recordingItself()
                .env("RINGMARK_COMPRESS", "true")
                .run()
                .assertStatus(0);

        assertThat(exit.errors()).singleElement().asString().contains("compress", "'ringmark record'");
    }

    private Exit record(int events, String... options) throws IOException, InterruptedException {
        return sandbox.java(Counting.class, events)
                .under("--")
                .under(options)
                .under(
                        "bash",
                        sandbox.launcher().toString(),
                        "record",
                        "-o",
                        sandbox.output().toString())
                .run();
    }

    private void appendHalfAFrame() throws IOException {
        Path stream = FileTrees.eventStreams(sandbox.output()).get(0);
        byte[] start = new byte[40];
        System.arraycopy(Files.readAllBytes(stream), 0, start, 0, (int) Math.min(start.length, Files.size(stream)));
        Files.write(stream, start, StandardOpenOption.APPEND);
    }

    /** These traces take too little of the default rings or spool for compression to give way. */
    private void assertCompressed(long events) throws IOException {
        List<Path> streams = FileTrees.eventStreams(sandbox.output());
        assertThat(streams).isNotEmpty().allMatch(CompressionIT::isCompressed);
        assertThat(streams.stream().mapToLong(file -> file.toFile().length()).sum())
                .isLessThan(events * PLAIN_EVENT_BYTES / 2);
    }

    private static boolean isCompressed(Path file) {
        return file.toString().endsWith(".zst");
    }
}
