package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.Marker;
import dev.ringmark.StateDump;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recordings reach a relay whole, whatever breaks on the way. */
class RelayIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final RelayRig relays = new RelayRig(sandbox);
    private final DaemonRig daemons = new DaemonRig(sandbox);

    @ParameterizedTest
    @ValueSource(strings = {"--rotate-size=1m", "--compress"})
    void nothingIsLostOrDoubledWhenTheLinkKeepsBreaking(String option) throws Exception {
        Random random = new Random(8);
        int most = option.equals("--compress") ? 250_000 : 900_000;
        try (FaultyLink link = new FaultyLink()) {
            link.leadTo(relays.start("--rotate-size", "700k").port());
            link.breakAfter(() -> link.faults() < 6 ? 3000 + random.nextInt(most) : Long.MAX_VALUE);

            Exit exit = relays.sending(sandbox.java(Counting.class, 200_000), link.port(), option, "--spool-size=2m")
                    .run()
                    .assertStatus(0);

            assertThat(link.faults()).isGreaterThan(2);
            assertThat(exit.errors()).last().isEqualTo("ringmark: delivered to the relay at localhost:" + link.port());
        }
        assertThat(daemons.countInOrder().values()).containsExactly(200_000L);
        assertThat(DaemonRig.find(sandbox.output(), "metadata")).hasSizeGreaterThan(3);
        assertThat(relays.recordings()).singleElement().asString().endsWith("/record");
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void eitherEndMayBeKilledInTheMiddleOfAPacket() throws Exception {
        try (FaultyLink link = new FaultyLink()) {
            RelayRig.Running relay = relays.start();
            link.leadTo(relay.port());
            link.stallAfter(700_001);
            daemons.configure("[web]", "to = " + link.port(), "rotate-size = 1m");
            Child daemon = daemons.start();
            Child service = sandbox.java(DaemonPrograms.Stepping.class, "web", 100_000, 200_000)
                    .start();
            Child.Pause half = service.awaitPause("web-100000");
            Patience.await("the stall")
                    .until(() -> link.faults() == 1
                            && !FileTrees.eventStreams(sandbox.output()).isEmpty());

            DaemonRig.kill(relay.child());
            Files.write(FileTrees.eventStreams(sandbox.output()).get(0), new byte[1000], StandardOpenOption.APPEND);
            link.stallAfter(1_300_001);
            link.leadTo(relays.start().port());
            link.hangUp();
            Patience.await("the second stall").until(() -> link.faults() == 2);

            DaemonRig.kill(daemon);
            half.resume();
            Child.Pause all = service.awaitPause("web-200000");
            // The old connection stays open, as after the crash of a host.
            link.breakAfter(() -> Long.MAX_VALUE);
            daemons.start();
            all.resume();
            service.awaitExit().assertSilent();
            daemons.awaitFinishedTraces(sandbox.output(), 1);
        }
        assertThat(daemons.countInOrder().values()).containsExactly(200_000L);
    }

    @Test
    void whatOverflowsTheSpoolIsCountedAndTheServiceGoesOn() throws Exception {
        try (FaultyLink link = new FaultyLink()) {
            daemons.configure("[web]", "to = " + link.port(), "spool-size = 1m", "buffer-size = 512k");
            Child daemon = daemons.start();
            Child service = sandbox.java(DaemonPrograms.Stepping.class, "web", 1, 2_000_000)
                    .start();
            Child.Pause first = service.awaitPause("web-1");
            daemon.awaitMessage("cannot send to the relay at localhost:" + link.port());
            first.resume();
            service.awaitPause("web-2000000").resume();
            service.awaitExit().assertStatus(0);
            daemon.awaitMessage("finished");

            JsonNode spool = daemons.status().required("spools").get(0);
            assertThat(spool.required("used_bytes").asLong()).isBetween(1L << 18, 2L << 20);
            assertThat(spool.required("problem").isTextual()).isTrue();
            assertThat(sandbox.tool("status").run().output()).contains("to the relay at localhost:", "Cannot send: ");
            link.leadTo(relays.start().port());
            daemons.awaitFinishedTraces(sandbox.output(), 1);
            sandbox.tool("stop", "web").run().assertStatus(0);
            relays.awaitNoSpools();
        }
        Totals totals = sandbox.count();
        assertThat(totals.accountedFor()).isEqualTo(2_000_000);
        assertThat(totals.losses()).containsKey("rings_full");
    }

    @Test
    void snapshotsArriveWholeWithoutADaemon() throws Exception {
        int port = relays.start().port();
        sandbox.tool("start", "box", "--when-full", "overwrite", "--to", port)
                .run()
                .assertStatus(0);
        Child service = sandbox.java(Counting.class, 1000, "done").start();
        service.awaitPause("done");

        Exit snapshot = sandbox.tool("snapshot", "box").run().assertStatus(0);
        assertThat(snapshot.output()).isEmpty();
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(1000));
        sandbox.tool("stop", "box").run().assertStatus(0);

        assertThat(DaemonRig.find(sandbox.output(), "metadata").stream()
                        .map(file -> file.getParent().getFileName().toString()))
                .containsExactlyInAnyOrder("snapshot-000001", "snapshot-000002");
        assertThat(DaemonRig.find(sandbox.runDirectory(), ".spool")).isEmpty();
    }

    @Test
    @Slow
    void aSnapshotMayTakeLongerThanACommandWaitsForASilentRelay() throws Exception {
        try (FaultyLink link = new FaultyLink()) {
            link.leadTo(relays.start().port());
            link.slowTo(600_000);

            relays.sending(sandbox.java(Counting.class, 400_000), link.port(), "--when-full=overwrite")
                    .run()
                    .assertStatus(0);
        }
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(400_000));
    }

    @Test
    void toolsFollowWhatTheRelayIsWritingAndRotateWaitsForIt() throws Exception {
        int port = relays.start().port();
        daemons.start(sandbox.ringmark("daemon"));
        sandbox.tool("start", "web", "--to", port, "--spool", "on disk").run().assertStatus(0);
        Child tail = sandbox.tool("tail", sandbox.output()).start();
        Child service = sandbox.java(DaemonPrograms.Steady.class, "returned").start();
        tail.awaitOutput("test:count n ");

        sandbox.tool("rotate", "web").run().assertStatus(0);
        Path first = DaemonRig.find(sandbox.output(), "chunk-000001").get(0);
        long rotated = sandbox.count(first).events();
        tail.awaitOutput("test:count n " + (rotated + 100) + "\n");
        Exit stop = sandbox.tool("stop", "web").run().assertStatus(0);
        DaemonRig.kill(service);

        assertThat(sandbox.count(first).events()).isEqualTo(rotated).isPositive();
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(stop.summary().events()));
        Patience.await("the spool's end")
                .until(() -> sandbox.directory().resolve("on disk").toFile().list().length == 0);
    }

    @Test
    void chunksThatEndByTheRelaysScheduleHaveTheStateDump() throws Exception {
        int port = relays.start("--rotate-every", "200ms").port();
        Child record = relays.sending(sandbox.java(Stateful.class), port).start();
        Child.Pause running = record.awaitPause("running");
        Patience.await("the third chunk")
                .until(() -> !DaemonRig.find(sandbox.output(), "chunk-000003").isEmpty());
        running.resume();
        record.awaitExit().assertStatus(0);

        for (String chunk : List.of("chunk-000001", "chunk-000002")) {
            assertThat(sandbox.read(DaemonRig.find(sandbox.output(), chunk).get(0))
                            .names())
                    .as(chunk)
                    .contains("test:state");
        }
        Trace.assertCountsUp(sandbox.read().named("test:count"), 0);
    }

    @Test
    void theRelayKeepsItsOwnLimitAndTheRecordings() throws Exception {
        int port = relays.start("--max-size", "3m").port();
        relays.sending(sandbox.java(Counting.class, 400_000), port, "--spool-size=1m", "--when-full=block")
                .run()
                .assertStatus(0);
        assertThat(FileTrees.bytes(sandbox.output())).isBetween(1L << 20, 3L << 20);

        Exit limited = relays.sending(sandbox.java(Counting.class, 400_000), port, "--max-size=1m")
                .run()
                .assertStatus(0);

        assertThat(limited.summary().lost()).isZero();
        assertThat(DaemonRig.find(sandbox.output(), "summary.txt"))
                .as("the second, which leaves room for the first")
                .hasSize(2);
        assertThat(FileTrees.bytes(sandbox.output())).isLessThan(3L << 20);
    }

    @Test
    void tracesOfHostsWhoseClocksDisagreeMergeInTheRightOrder() throws Exception {
        try (FaultyLink nowhere = new FaultyLink()) {
            daemons.configure("[web]", "to = " + nowhere.port());
            Child daemon = daemons.start();
            for (String name : List.of("earlier", "later")) {
                sandbox.java(Counting.class, 1)
                        .env("RINGMARK_SERVICE", name)
                        .run()
                        .assertSilent();
            }
            daemons.awaitFinishedTraces(sandbox.runDirectory(), 2);
            daemons.stop(daemon);
        }
        Path ahead = DaemonRig.find(sandbox.runDirectory(), "metadata").stream()
                .filter(file -> file.toString().contains("/earlier-"))
                .findFirst()
                .orElseThrow();
        Files.writeString(
                ahead,
                Pattern.compile("offset_s = (\\d+)")
                        .matcher(Files.readString(ahead))
                        .replaceFirst(seconds -> "offset_s = " + (Long.parseLong(seconds.group(1)) + 100)));
        List<Long> skewed = sandbox.read(sandbox.runDirectory()).events().stream()
                .map(Event::pid)
                .toList();

        sandbox.tool("send", "--to", relays.start().port()).run().assertStatus(0);

        assertThat(sandbox.read().events()).extracting(Event::pid).containsExactly(skewed.get(1), skewed.get(0));
        for (Path metadata : DaemonRig.find(sandbox.output(), "metadata")) {
            long wrongByNs = metadata.toString().contains("/earlier-") ? 100_000_000_000L : 0;
            // The service read its two clocks a moment apart, which the relay's error does not cover.
            assertThat(Math.abs(number(metadata, "offset_ns") + wrongByNs))
                    .isLessThan(number(metadata, "error_ns") + 5_000_000);
            assertThat(number(metadata, "error_ns")).isBetween(1L, 1_000_000_000L);
        }
    }

    @Test
    void whatARecordCommandCannotDeliverWaitsForSend() throws Exception {
        try (FaultyLink link = new FaultyLink()) {
            Exit exit = relays.sending(sandbox.java(Counting.class, 500), link.port())
                    .run()
                    .assertStatus(1);
            assertThat(exit.errors()).first().asString().contains("cannot be reached yet");
            assertThat(exit.errors()).last().asString().contains("'ringmark send'");
            assertThat(sandbox.tool("status").run().output()).contains("Nothing is sending it");

            link.leadTo(relays.start().port());
            sandbox.tool("send").run().assertStatus(0);
        }
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(500));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    static final class Stateful {
        private static final Marker STATE = Marker.define("test:state", "");

        public static void main(String[] arguments) throws IOException {
            StateDump.register(STATE::mark);
            Thread writer = new Thread(() -> {
                for (int n = 0; ; n++) {
                    Counting.COUNT.mark(n);
                    LockSupport.parkNanos(10_000_000);
                }
            });
            writer.setDaemon(true);
            writer.start();
            Program.pause("running");
        }
    }

    private static long number(Path metadata, String key) throws IOException {
        return Pattern.compile("ringmark_relay_" + key + " = (-?\\d+);")
                .matcher(Files.readString(metadata))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .findFirst()
                .orElseThrow();
    }
}
