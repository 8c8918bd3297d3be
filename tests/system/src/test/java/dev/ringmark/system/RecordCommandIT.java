package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code ringmark record} records, and what it leaves behind. */
class RecordCommandIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theSummaryGivesEventsLossesSizeAndPlace() throws Exception {
        Exit exit = sandbox.java(Counting.class, 1000).recorded().run().assertClean();

        SummaryLine summary = exit.summary();
        assertThat(summary.directory()).hasParentRaw(sandbox.output());
        assertThat(summary.events()).isEqualTo(1000);
        assertThat(summary.lost()).isZero();
        double kibibytes = FileTrees.bytes(summary.directory().resolve("chunk-000001")) / 1024.0;
        assertThat(summary.size()).endsWith(" KiB");
        assertThat(Double.parseDouble(summary.size().replace(" KiB", ""))).isCloseTo(kibibytes, within(0.051));
        assertThat("ringmark: " + Files.readString(summary.directory().resolve("summary.txt")))
                .isEqualTo(exit.errors().get(0) + "\n");
        assertThat(sandbox.count(summary.directory())).isEqualTo(Totals.lossless(1000));
    }

    @Test
    void eventsCarryTheWallTimeAndTheProcess() throws Exception {
        Instant before = Instant.now();
        Child record = sandbox.java(Counting.class, 1, "end").recorded().start();
        Child.Pause program = record.awaitPause("end");
        Instant after = Instant.now();
        program.resume();
        record.awaitExit().assertClean();

        Event event = sandbox.read().only("test:count");
        assertThat(Instant.EPOCH.plusNanos(event.timeNs())).isBetween(before, after);
        assertThat(event.pid()).isEqualTo(program.process().pid());
        assertThat(event.thread()).isEqualTo("main");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -e shop:* -x shop:search    | shop:order shop:order:paid
            -e *:order -e db:q*y        | shop:order db:query
            -e shop:*,db:*,!*:order*    | shop:search db:query
            -x shop:*                   | db:query
            """)
    void patternsSelectEvents(String options, String selected) throws Exception {
        Exit exit = sandbox.java(Areas.class).recorded(options.split(" ")).run().assertClean();

        Trace trace = sandbox.read();
        assertThat(trace.names()).containsExactly(selected.split(" "));
        assertThat(trace.losses()).isEmpty();
        assertThat(exit.reported("enabled")).isEqualTo(selected);
    }

    @Test
    void aPatternThatMatchesNothingIsPointedOut() throws Exception {
        Exit exit = sandbox.java(Areas.class).recorded("-e", "shpo:*").run().assertStatus(0);

        assertThat(exit.onlyMessage()).contains("shpo:*");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(0));
    }

    @Test
    void eachJvmOfAScriptGetsItsOwnTrace() throws Exception {
        Exit exit = sandbox.java(Counting.class)
                .inScript("\"$@\" 30 & \"$@\" 50; wait")
                .recorded()
                .run()
                .assertClean();

        assertThat(exit.summaries()).extracting(SummaryLine::events).containsExactlyInAnyOrder(30L, 50L);
        Map<Long, List<Event>> byProcess = sandbox.read().events().stream().collect(Collectors.groupingBy(Event::pid));
        assertThat(byProcess.values()).extracting(List::size).containsExactlyInAnyOrder(30, 50);
        byProcess.values().forEach(events -> Trace.assertCountsUp(events, 0));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void aProgramWithoutRingmarkRunsAndIsToldWhatItLacks() throws Exception {
        Exit exit = sandbox.command("echo", "hello").recorded().run().assertStatus(0);

        assertThat(exit.output()).isEqualTo("hello\n");
        assertThat(exit.onlyMessage()).contains("nothing was recorded", "ringmark classpath");
        assertThat(FileTrees.files(sandbox.output())).isEmpty();
    }

    @Test
    void aMissingProgramIsNamed() throws Exception {
        Exit exit = sandbox.command("./no-such-program").recorded().run().assertStatus(1);

        assertThat(exit.onlyMessage()).contains("cannot run ./no-such-program");
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"--buffers, per-socket", "--buffer-size, 1k", "-e, !"})
    void aWrongOptionStopsItBeforeTheProgramRuns(String option, String value) throws Exception {
        Exit exit = sandbox.command("echo", "ran").recorded(option, value).run().assertStatus(2);

        assertThat(exit.onlyMessage()).contains("--help");
        assertThat(exit.output()).isEmpty();
    }

    @Test
    void anExistingTraceIsNeitherOverwrittenNorNestedIn() throws Exception {
        Path first = sandbox.java(Counting.class, 3).recorded().run().summary().directory();
        Map<Path, String> before = contentsOf(first);

        Path second = sandbox.java(Counting.class, 4).recorded().run().summary().directory();
        Exit nested = sandbox.java(Counting.class, 5)
                .recordedTo(first.resolve("chunk-000001"))
                .run();

        assertThat(second).isNotEqualTo(first);
        assertThat(nested.assertStatus(1).onlyMessage()).contains("is itself a trace");
        assertThat(contentsOf(first)).isEqualTo(before);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(7));
    }

    @Test
    void filesArePrivateWhateverTheUmaskAndTheRunDirectoryEndsEmpty() throws Exception {
        Child record = sandbox.java(Counting.class, 1, "end")
                .recorded()
                .inScript("umask 0; exec \"$@\"")
                .start();
        Child.Pause program = record.awaitPause("end");
        assertPrivate(sandbox.runDirectory());
        program.resume();
        record.awaitExit().assertClean();

        assertPrivate(sandbox.output());
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    private static void assertPrivate(Path root) throws IOException {
        assertThat(FileTrees.files(root)).isNotEmpty();
        for (Path path : FileTrees.all(root)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                    .as("%s", path)
                    .endsWith("------");
        }
    }

    private static Map<Path, String> contentsOf(Path root) throws IOException {
        Map<Path, String> contents = new HashMap<>();
        for (Path file : FileTrees.files(root)) {
            contents.put(file, Arrays.toString(Files.readAllBytes(file)));
        }
        return contents;
    }
}
