package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.LivePrograms.Flood;
import dev.ringmark.system.LivePrograms.Shop;
import dev.ringmark.system.LivePrograms.Ticking;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TailIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void showsAServiceThatStartsLaterWhileItRunsAndLeavesNothingBehind() throws Exception {
        Child tail = sandbox.tool("tail", "-e", "shop:order", "--stack", "*").start();
        tail.awaitMessage("waiting for one");
        Child shop = sandbox.java(Shop.class).env("RINGMARK_SERVICE", "shop").start();
        shop.awaitPause("ready").resume();
        tail.awaitOutput("shop[" + shop.pid() + "] main shop:order n 99 symbol ACME\n");
        tail.awaitOutput("-- lost 1 event (bad_arguments)");
        tail.signal("TERM");
        Exit exit = tail.awaitExit().assertStatus(0);
        shop.awaitPause("done").resume();
        shop.awaitExit().assertStatus(0);

        assertThat(exit.errors()).hasSize(1);
        assertThat(exit.output())
                .doesNotContain("\033")
                .contains("n 0 symbol \\x1b[2J\n    at " + Shop.class.getName());
        assertThat(exit.output().lines().filter(line -> line.contains("shop:order")))
                .hasSize(100)
                .doesNotHaveDuplicates();
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
        assertThat(scratchFiles()).isEmpty();
    }

    @Test
    void selectsInOneProcessAndEndsWithIt() throws Exception {
        Child shop = sandbox.java(Shop.class).start();
        Child.Pause ready = shop.awaitPause("ready");
        Child tail = sandbox.tool(
                        "tail",
                        "--pid",
                        shop.pid(),
                        "-e",
                        "shop:order,shop:ordr",
                        "--filter",
                        "n >= 90",
                        "--format",
                        "json")
                .start();
        ready.resume();
        shop.awaitPause("done").process().destroyForcibly();
        Exit exit = tail.awaitExit().assertStatus(0);

        // An event that reaches the disk late is printed late.
        List<Event> events = exit.output()
                .lines()
                .map(Event::parse)
                .sorted(Comparator.comparingLong(Event::timeNs))
                .toList();
        assertThat(events).hasSize(10);
        Trace.assertCountsUp(events, 90);
        assertThat(exit.errors())
                .anyMatch(line -> line.contains("no event matches 'shop:ordr'"))
                .anyMatch(line -> line.contains("[" + shop.pid() + "] lost 1 event (bad_arguments)"));
    }

    @Test
    void aSlowReaderCostsBoundedSpaceAndIsToldExactlyWhatItMissed() throws Exception {
        int emitted = 25_000;
        Child flood = sandbox.java(Flood.class, emitted).start();
        Child.Pause ready = flood.awaitPause("ready");
        Child tail = sandbox.tool("tail", "--pid", flood.pid(), "--when-full", "block:30s")
                .inScript("\"$@\" | (until [ -e read ]; do sleep 0.05; done; wc -l)")
                .start();
        ready.resume();
        flood.awaitPause("done").resume();
        flood.awaitExit().assertSilent();
        Patience.await("the finished trace")
                .ignoreExceptions()
                .until(() -> scratchFiles().stream().anyMatch(file -> file.endsWith("summary.txt")));
        Patience.await("the size limit")
                .ignoreExceptions()
                .until(() -> FileTrees.bytes(sandbox.runDirectory()) < 65 << 20);
        Files.createFile(sandbox.directory().resolve("read"));
        Exit exit = tail.awaitExit();

        long missed = emitted - Long.parseLong(exit.output().strip());
        assertThat(missed).isPositive();
        assertThat(exit.errors())
                .anyMatch(line -> line.contains("fell behind"))
                .anyMatch(line -> line.contains("missed " + missed + " of the recorded events"));
    }

    @Test
    void endsOnASignalThoughNobodyReadsItsOutput() throws Exception {
        Child tail = sandbox.tool("tail")
                .inScript("mkfifo full; exec \"$@\" 1<>full")
                .start();
        tail.awaitMessage("waiting for one");
        Child flood = sandbox.java(Flood.class, 200).start();
        flood.awaitPause("ready").resume();
        flood.awaitPause("done");
        tail.signal("TERM");

        tail.awaitExit().assertStatus(0);
        assertThat(scratchFiles()).isEmpty();
    }

    @Test
    void theNextOneSweepsUpAfterOneThatWasKilledAndEndsQuietlyWithItsPipe() throws Exception {
        Child service = sandbox.java(Ticking.class).start();
        Puppeteer.awaitAnyInstance(sandbox);
        Child killed = sandbox.tool("tail", "--pid", service.pid()).start();
        killed.awaitOutput("shop:order");
        killed.signal("KILL");
        service.awaitOutput("switches=2");
        Patience.await("the end of the abandoned recording")
                .ignoreExceptions()
                .until(() ->
                        FileTrees.files(sandbox.runDirectory()).stream().noneMatch(file -> file.endsWith("rings")));
        assertThat(scratchFiles()).isNotEmpty();

        Exit head = sandbox.tool("tail")
                .inScript("(\"$@\"; echo status=$? >status) | head -n 1")
                .run();

        assertThat(head.assertSilent().output()).hasLineCount(1).contains("shop:order");
        assertThat(sandbox.directory().resolve("status")).hasContent("status=0");
        assertThat(scratchFiles()).isEmpty();
        service.awaitOutput("switches=4");
        sandbox.tool("tail", "--duration", "100ms").run().assertSilent();
    }

    @Test
    void followsADirectoryFromThePresentThroughNewChunksAndProcesses() throws Exception {
        sandbox.java(Counting.class, 5).recordingItself().run().assertClean();
        Child flood = sandbox.java(Flood.class, 100)
                .recordingItself()
                .env("RINGMARK_ROTATE_SIZE", "64k")
                .start();
        Child.Pause ready = flood.awaitPause("ready");
        Child tail = sandbox.tool("tail", "--format", "json", sandbox.output()).start();
        tail.awaitMessage("from now on");
        ready.resume();
        tail.awaitOutput("\"n\":99,");
        sandbox.java(Counting.class, 3).recordingItself().run().assertClean();
        flood.awaitPause("done").resume();
        flood.awaitExit().assertClean();
        tail.signal("TERM");
        Exit exit = tail.awaitExit().assertStatus(0);

        List<Event> all = sandbox.read().events();
        assertThat(all).hasSize(108);
        assertThat(exit.output().lines().map(Event::parse)).containsExactlyInAnyOrderElementsOf(all.subList(5, 108));
        assertThat(exit.errors()).hasSize(1);
    }

    private List<Path> scratchFiles() throws IOException {
        return FileTrees.all(sandbox.runDirectory()).stream()
                .filter(path -> path.toString().contains("scratch-"))
                .toList();
    }
}
