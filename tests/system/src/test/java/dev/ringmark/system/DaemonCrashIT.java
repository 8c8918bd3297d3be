package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.DaemonPrograms.Steady;
import dev.ringmark.system.DaemonPrograms.Stepping;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Tmpfs;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The daemon when processes are killed, the disk fills, or rings are damaged. */
class DaemonCrashIT {
    private static final long SEED = 4;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig rig = new DaemonRig(sandbox);
    private final Random random = new Random(SEED);

    @Test
    void resumesAfterEachRestartWithNoEventLostOrDoubled() throws Exception {
        rig.configure("[all]", "output = traces", "rotate-size = 64k");
        Child daemon = rig.start();
        Child service = sandbox.java(Steady.class, "a").start();

        for (String signal : List.of("TERM", "KILL", "KILL", "TERM", "KILL")) {
            awaitSomeMore("a");
            daemon.signal(signal);
            daemon.awaitExit().assertStatus(signal.equals("TERM") ? 0 : 137);
            daemon = rig.start();
        }
        DaemonRig.kill(service);
        rig.awaitNoRings();

        assertThat(rig.stop(daemon)).hasSize(3);
        assertHasAllThatReturned(Map.of("a", service));
        assertThat(DaemonRig.find(sandbox.output(), "metadata")).hasSizeGreaterThan(3);
        assertThat(DaemonRig.find(sandbox.output(), "summary.txt")).hasSize(1);
    }

    @Test
    void everyEventWhoseCallReturnedSurvivesTheServiceTheDaemonOrBoth() throws Exception {
        rig.configure("[all]", "output = traces", "rotate-size = 128k");
        Child daemon = rig.start();
        Map<String, Child> services = new HashMap<>();
        for (String name : List.of("alone", "both", "recovered")) {
            services.put(
                    name,
                    sandbox.java(Steady.class, name)
                            .env("RINGMARK_SERVICE", name)
                            .start());
        }

        awaitSomeMore("alone");
        DaemonRig.kill(services.get("alone"));
        rig.awaitFinishedTraces(sandbox.output(), 1);

        // Killed while it may be finishing that service's trace.
        awaitSomeMore("both");
        DaemonRig.kill(services.get("both"));
        awaitSomeMore("recovered");
        DaemonRig.kill(daemon);
        daemon = rig.start();
        rig.awaitFinishedTraces(sandbox.output(), 2);

        awaitSomeMore("recovered");
        DaemonRig.kill(daemon);
        DaemonRig.kill(services.get("recovered"));
        sandbox.tool("recover").run().assertStatus(0);

        assertHasAllThatReturned(services);
        assertThat(FileTrees.all(sandbox.runDirectory().resolve("instances"))).hasSize(1);
    }

    @Test
    void finishesWhatAServiceThatRecordedItselfLeftOnceItsOutputIsThere() throws Exception {
        rig.configure();
        Child service =
                sandbox.java(Counting.class, 5000, "written").recordingItself().start();
        service.awaitPause("written");
        DaemonRig.kill(service);
        Path away = Files.move(sandbox.output(), sandbox.directory().resolve("away"));

        Child daemon = rig.start();
        daemon.awaitMessage("ringmark recover -o");
        Files.move(away, sandbox.output());
        daemon.awaitMessage("recovered: 5000 events, 0 lost");

        assertThat(rig.countInOrder()).isEqualTo(Map.of(service.pid(), 5000L));
        Patience.await("the sweep")
                .until(() -> DaemonRig.find(sandbox.runDirectory(), "alive").isEmpty());
    }

    @Test
    void countsTheGapWhenTheDiskFillsAndGoesOnWhenItHasRoomAgain() throws Exception {
        Tmpfs disk = Tmpfs.mount(sandbox, "size=4m");
        rig.configure("[all]", "output = " + disk.resolve("traces"), "buffer-size = 256k", "min-free = 0");
        Child daemon = rig.start();
        Child service = sandbox.java(Stepping.class, "a", 1, 100_000, 100_100).start();
        Child.Pause started = service.awaitPause("a-1");
        awaitEmptyRings();

        disk.fill();
        started.resume();
        Child.Pause overflowed = service.awaitPause("a-100000");
        daemon.awaitMessage("No space left");
        disk.makeRoom();
        awaitEmptyRings();
        overflowed.resume();
        service.awaitPause("a-100100").resume();
        rig.awaitNoRings();
        rig.stop(daemon);

        FileTrees.copy(disk.resolve("traces"), sandbox.output());
        Trace trace = sandbox.read();
        assertThat(trace.totals().lost())
                .isPositive()
                .isEqualTo(100_100 - trace.events().size());
        Trace.assertCountsUp(
                trace.events()
                        .subList(trace.events().size() - 100, trace.events().size()),
                100_000);
    }

    @Test
    void reportsDamagedRingsAndKeepsServingTheOthers() throws Exception {
        rig.configure("[all]", "output = traces", "buffer-size = 1m");
        Child daemon = rig.start();
        Child healthy = sandbox.java(Stepping.class, "a", 100, 200).start();
        Child.Pause half = healthy.awaitPause("a-100");
        List<Child> victims = new ArrayList<>();
        List<Path> known = new ArrayList<>(rig.rings());
        for (int i = 0; i < 3; i++) {
            victims.add(sandbox.java(Counting.class, 10, "victim" + i).start());
            victims.get(i).awaitPause("victim" + i);
            rig.rings().stream()
                    .filter(rings -> !known.contains(rings))
                    .toList()
                    .forEach(known::add);
        }
        sandbox.awaitEventsOnDisk(events -> events == 100 + 3 * 10);

        // A service that touched its own cut rings would be ended by the kernel.
        for (Child victim : victims) {
            victim.suspend();
        }
        cut(known.get(1), 0);
        cut(known.get(2), Files.size(known.get(2)) / 2);
        byte[] garbage = new byte[(int) Files.size(known.get(3))];
        random.nextBytes(garbage);
        Files.write(known.get(3), garbage, StandardOpenOption.WRITE);
        for (Path rings : known.subList(1, 4)) {
            daemon.awaitMessage(rings.getParent().toString());
        }
        for (Child victim : victims) {
            DaemonRig.kill(victim);
        }
        half.resume();
        healthy.awaitPause("a-200").resume();
        daemon.awaitMessage("finished: 200 events, 0 lost");
        sandbox.java(Counting.class, 30).env("RINGMARK_SERVICE", "later").run().assertSilent();
        daemon.awaitMessage("finished: 30 events, 0 lost");

        assertThat(DaemonRig.states(DaemonRig.recording(rig.status(), "all"))).containsOnly("damaged");
        assertThat(rig.stop(daemon)).last().isEqualTo("ringmark: daemon stopped");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(260));
    }

    private static void cut(Path file, long bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(bytes);
        }
    }

    private void awaitEmptyRings() {
        Patience.await("empty rings")
                .until(() -> DaemonRig.recording(rig.status(), "all")
                                .required("ring_used_bytes")
                                .asLong()
                        == 0);
    }

    private void awaitSomeMore(String name) throws IOException {
        Path progress = sandbox.directory().resolve(name);
        long wanted = Steady.returned(progress) + 1 + random.nextInt(6000);
        Patience.await("event " + wanted).until(() -> Steady.returned(progress) >= wanted);
    }

    /** The call that was under way may be there too. */
    private void assertHasAllThatReturned(Map<String, Child> services) throws Exception {
        Map<Long, Long> counts = rig.countInOrder();
        assertThat(counts).hasSameSizeAs(services);
        for (Map.Entry<String, Child> service : services.entrySet()) {
            long returned = Steady.returned(sandbox.directory().resolve(service.getKey()));
            assertThat(counts.get(service.getValue().pid())).isBetween(returned, returned + 1);
        }
    }
}
