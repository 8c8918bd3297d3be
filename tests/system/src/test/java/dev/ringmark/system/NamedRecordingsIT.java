package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code start}, {@code enable}, {@code disable}, {@code rotate} and {@code stop}. */
class NamedRecordingsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eachCommandIsInEffectWhenItReturns() throws Exception {
        startDaemon();
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        shop.instance();
        shop.tell("each 0");

        assertThat(run("start", "orders", "-o", sandbox.output(), "-e", "shop:order")
                        .assertStatus(0)
                        .onlyMessage())
                .endsWith("started orders in 1 service; traces go to " + sandbox.output());
        assertThat(shop.tell("each 1")).isEqualTo("order");
        run("enable", "orders", "db:*").assertSilent();
        assertThat(shop.tell("each 2")).isEqualTo("order query");
        Path chunk = Path.of(run("rotate", "orders").assertSilent().output().strip());
        assertThat(run("disable", "orders", "shop:*", "db:quarry")
                        .assertStatus(0)
                        .onlyMessage())
                .contains("no event matches 'db:quarry'; nearest: db:query");
        assertThat(shop.tell("each 3")).isEqualTo("query");
        SummaryLine summary = run("stop", "orders").assertClean().summary();
        assertThat(shop.tell("each 4")).isEmpty();

        assertThat(summary.events()).isEqualTo(4);
        assertThat(chunk).isEqualTo(summary.directory().resolve("chunk-000001"));
        assertThat(shown(chunk)).containsExactly("main shop:order 1", "main shop:order 2", "main db:query 2");
        assertThat(shown(chunk.resolveSibling("chunk-000002"))).containsExactly("main db:query 3");
        assertThat(FileTrees.bytes(sandbox.runDirectory())).isLessThan(64 << 10);
    }

    @Test
    void withoutADaemonStartRefusesAndStopFinishesTheTracesOfTheLivingAndTheDead() throws Exception {
        assertThat(run("start", "all", "-o", sandbox.output()).assertStatus(1).onlyMessage())
                .contains("no daemon is running", "ringmark daemon");
        assertThat(sandbox.output()).doesNotExist();

        Child daemon = startDaemon();
        run("start", "all", "-o", sandbox.output(), "--buffer-size", "4m").assertStatus(0);
        Puppeteer living = Puppeteer.start(sandbox, "living");
        Puppeteer dying = Puppeteer.start(sandbox, "dying");
        living.mark(0, 100);
        sandbox.awaitEventsOnDisk(events -> events == 100);
        daemon.signal("KILL");
        daemon.awaitExit();
        living.mark(100, 200);
        dying.mark(200, 250);
        dying.kill();

        assertThat(run("ps").output()).contains("all (no daemon)");
        assertThat(run("rotate", "all").assertStatus(1).onlyMessage()).contains("no daemon is running");
        assertThat(run("stop", "all").assertClean().summaries())
                .extracting(SummaryLine::events)
                .containsExactlyInAnyOrder(200L, 50L);

        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(250));
        Trace.assertCountsUp(trace.events(), 0);
        living.exit().assertSilent();
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void mistakesAreRefusedAndChangeNothing() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        shop.instance();
        run("start", "box", "-o", sandbox.output(), "--when-full", "overwrite", "--level", "warn")
                .assertStatus(0);
        Path requests = sandbox.runDirectory().resolve("requests");
        Path request = FileTrees.files(requests).get(0);
        String before = Files.readString(request);

        assertRefused(1, "named box already", "start", "box", "-o", "other", "--when-full", "overwrite");
        assertRefused(
                2,
                "position 17",
                "start",
                "new",
                "-o",
                "other",
                "--when-full=overwrite",
                "--trigger=shop:order if   n == \"x\"");
        assertRefused(1, "no recording named bxo; known: box", "stop", "bxo");
        assertRefused(1, "no recording named bxo; known: box", "snapshot", "bxo", "-o", "other");
        assertRefused(1, "is a flight recorder", "rotate", "box");
        assertRefused(2, "no pattern", "disable", "box", "shop:*", "!");

        assertThat(FileTrees.files(requests)).containsExactly(request);
        assertThat(request).hasContent(before);
        assertThat(sandbox.directory().resolve("other")).doesNotExist();
        assertThat(run("enable", "box", "shop:order").assertStatus(0).onlyMessage())
                .contains("stay off", "--level warn");
    }

    @Test
    void rotateReachesTheRecordingsOfAServiceItselfAndOfRecord() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop", Command::recordingItself);
        shop.mark(0, 5);
        Child record = sandbox.tool("record", "-o", sandbox.output(), "--pid", shop.pid())
                .start();
        record.awaitMessage("recording shop");
        shop.mark(5, 8);

        List<String> chunks = run("rotate", "--pid", shop.pid())
                .assertSilent()
                .output()
                .lines()
                .toList();
        shop.mark(8, 9);

        assertThat(run("snapshot", "--pid", shop.pid()).assertStatus(1).onlyMessage())
                .contains("is no flight recorder");
        assertThat(run("stop", "record").assertStatus(1).onlyMessage()).contains("Ctrl-C");
        shop.exit().assertSilent();
        record.awaitExit().assertStatus(0);
        assertThat(chunks).hasSize(2);
        assertThat(List.of(sandbox.count(Path.of(chunks.get(0))), sandbox.count(Path.of(chunks.get(1)))))
                .containsExactlyInAnyOrder(Totals.lossless(8), Totals.lossless(3));
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(9 + 4));
    }

    private void assertRefused(int status, String cause, Object... arguments) throws Exception {
        assertThat(run(arguments).assertStatus(status).onlyMessage()).contains(cause);
    }

    private List<String> shown(Path trace) throws Exception {
        return sandbox.read(trace).events().stream()
                .map(event -> event.thread() + " " + event.name() + " " + event.number("n"))
                .toList();
    }

    private Child startDaemon() throws IOException {
        Child daemon = sandbox.tool("daemon").start();
        daemon.awaitMessage("daemon ready");
        return daemon;
    }

    private Exit run(Object... arguments) throws IOException, InterruptedException {
        return sandbox.tool(arguments).run();
    }
}
