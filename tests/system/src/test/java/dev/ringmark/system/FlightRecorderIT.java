package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Flight recorders that {@code ringmark start} makes, with no daemon. */
class FlightRecorderIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void itCostsNoDiskAndASnapshotAfterAHundredLapsDecodesAlone() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        shop.mark(-10, 0);
        shop.instance();
        start("--buffer-size", "64k");
        // Each event takes more than eight bytes.
        int marked = 100 * (64 << 10) / 8;
        shop.mark(0, marked);
        assertThat(sandbox.output()).isEmptyDirectory();

        Exit exit = sandbox.tool("snapshot", "box").run().assertClean();

        Path snapshot = Path.of(exit.output().strip());
        assertThat(snapshot).isEqualTo(exit.summary().directory()).hasFileName("snapshot-000001");
        Trace trace = sandbox.read(snapshot);
        int kept = trace.events().size();
        assertThat(kept).isBetween(1000, marked / 100);
        Trace.assertCountsUp(trace.events(), marked - kept);
        assertThat(trace.losses()).isEqualTo(Map.of("overwritten", (long) marked - kept));
        assertThat(trace.byThread()).containsOnlyKeys("main");
        assertThat(trace.names()).containsOnly("shop:order");
        assertThat(shop.enabled()).contains("order");
    }

    @Test
    void aMatchingEventTriggersOneSnapshotInTheIntervalAndTheExitAnother() throws Exception {
        start("--trigger", "shop:order if n >= 100", "--trigger-interval", "1h");
        Puppeteer shop = Puppeteer.start(sandbox, "shop");

        shop.mark(0, 101);
        Path triggered = awaitSnapshot();
        shop.mark(101, 200);
        // A trigger that had fired would be served by the time that the service has ticked for this.
        sandbox.tool("disable", "box", "db:*").run().assertSilent();
        shop.exit().assertSilent();

        assertThat(snapshots()).hasSize(2);
        assertThat(sandbox.count(triggered)).isEqualTo(Totals.lossless(101));
        assertThat(sandbox.count(snapshots().get(1))).isEqualTo(Totals.lossless(200));
        assertThat(FileTrees.bytes(sandbox.runDirectory())).isLessThan(64 << 10);
    }

    @Test
    void aSlowSpanTriggersASnapshotThatHoldsIt() throws Exception {
        start("--trigger", "db:query over 200ms", "--trigger", "db:query over 1h", "--trigger-interval", "1h");
        Puppeteer shop = Puppeteer.start(sandbox, "shop");

        shop.tell("each 1");
        shop.tell("span 250");

        assertThat(sandbox.read(awaitSnapshot()).events())
                .extracting(event -> event.name() + " " + event.phase())
                .containsExactly("shop:order instant", "db:query instant", "db:query begin", "db:query end");
    }

    @Test
    void limitsApplyToItsOwnDirectoryOnlyAndAKilledServiceKeepsItsLastEvents() throws Exception {
        start("--buffer-size", "64k", "--max-size", "64k");
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        Path incident = sandbox.directory().resolve("incident");
        shop.mark(0, 10_000);

        for (int i = 0; i < 2; i++) {
            sandbox.tool("snapshot", "box").run().assertClean();
            sandbox.tool("snapshot", "box", "-o", incident).run().assertClean();
        }
        assertThat(snapshots()).singleElement().asString().endsWith("snapshot-000002");
        shop.mark(10_000, 10_001);
        shop.kill();
        Exit afterDeath = sandbox.tool("snapshot", "box", "-o", incident).run().assertClean();

        assertThat(snapshotsIn(incident)).hasSize(3);
        assertThat(sandbox.read(afterDeath.summary().directory()).column("n")).endsWith(9_999L, 10_000L);
        assertThat(sandbox.tool("stop", "box").run().assertClean().summary().events())
                .isEqualTo(afterDeath.summary().events());
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    private void start(Object... options) throws IOException, InterruptedException {
        Stream<Object> always = Stream.of("start", "box", "-o", sandbox.output(), "--when-full", "overwrite");
        sandbox.tool(Stream.concat(always, Stream.of(options)).toArray()).run().assertStatus(0);
    }

    private Path awaitSnapshot() throws IOException {
        Patience.await("a snapshot").ignoreExceptions().until(() -> !snapshots().isEmpty());
        return snapshots().get(0);
    }

    private List<Path> snapshots() throws IOException {
        return snapshotsIn(sandbox.output());
    }

    private static List<Path> snapshotsIn(Path output) throws IOException {
        return FileTrees.all(output).stream()
                .filter(path -> path.getFileName().toString().startsWith("snapshot-"))
                .toList();
    }
}
