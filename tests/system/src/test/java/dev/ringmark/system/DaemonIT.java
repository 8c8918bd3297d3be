package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.system.DaemonPrograms.Flooding;
import dev.ringmark.system.DaemonPrograms.Stepping;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The daemon while all goes well: many services, its config file, and stopping. */
class DaemonIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig rig = new DaemonRig(sandbox);

    @Test
    void recordsLaterServicesFromTheirFirstEventWhileAnotherRecordingIsFlooded() throws Exception {
        rig.configure(
                "[calm]",
                "output = traces",
                "events = test:count",
                "label = tier=web",
                "buffer-size = 1m",
                "[flood]",
                "output = flood",
                "events = test:flood",
                "service = shop-*",
                "buffer-size = 64k");
        Child daemon = rig.start();
        Child second = rig.daemon().start();

        Map<Long, Long> expected = new HashMap<>();
        List<Child> services = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            services.add(sandbox.java(Flooding.class)
                    .env("RINGMARK_SERVICE", "shop-" + i)
                    .env("RINGMARK_LABELS", "zone=a,tier=web")
                    .start());
            expected.put(services.get(i).pid(), 2000L);
        }
        assertThat(sandbox.java(Counting.class, 10).run().reported("enabled")).isEqualTo("false");
        for (Child service : services) {
            service.awaitExit().assertSilent();
        }
        rig.awaitNoRings();

        assertThat(second.awaitExit().assertStatus(1).onlyMessage()).contains("a daemon already runs");
        assertThat(rig.stop(daemon))
                .hasSize(8)
                .startsWith("ringmark: " + DaemonRig.READY + sandbox.runDirectory() + ", recording calm, flood")
                .endsWith("ringmark: daemon stopped");
        assertThat(rig.countInOrder()).isEqualTo(expected);
        Totals flood = sandbox.count(sandbox.directory().resolve("flood"));
        assertThat(flood.lost()).isPositive().isEqualTo(3_000_000 - flood.events());
    }

    @Test
    void followsItsConfigFileOnSighupUnlessThatIsWrong() throws Exception {
        String same = "[same]\noutput = traces\nbuffer-size = 1m";
        String changed = "[changed]\noutput = changed\nbuffer-size = 1m";
        rig.configure(same, changed, "[removed]", "output = removed", "buffer-size = 1m");
        Child daemon = rig.start();
        Child service = sandbox.java(Stepping.class, "a", 100, 200).start();
        Child.Pause half = service.awaitPause("a-100");
        List<Path> before = requests();

        rig.configure(same, "[added]", "output = added", "max-sise = 1g");
        daemon.signal("HUP");
        daemon.awaitMessage("daemon.conf:6: unknown key \"max-sise\"; nearest: max-size");
        Path draft = Files.writeString(
                sandbox.runDirectory().resolve("draft"),
                "layout=1\nname=taken\nconsumer=daemon\noutput=" + sandbox.output() + "\nservice=none\n\n");
        Path byCommand = Files.move(draft, draft.resolveSibling("requests/taken-1"));
        rig.configure("[added]", "output = added", "[taken]", "output = taken");
        daemon.signal("HUP");
        daemon.awaitMessage("daemon.conf:3: 'ringmark start' has taken the name taken");
        assertThat(requests()).hasSize(4).containsAll(before);
        assertThat(sandbox.directory().resolve("added")).doesNotExist();

        rig.configure(same, changed, "filter = n >= 150");
        daemon.signal("HUP");
        daemon.awaitMessage("read daemon.conf again: restarted changed, stopped removed");
        assertThat(requests()).hasSize(3).contains(before.get(2), byCommand).doesNotContain(before.get(0));
        Patience.await("the new rings")
                .until(() -> DaemonRig.states(DaemonRig.recording(rig.status(), "changed"))
                        .equals(List.of("recording")));
        // The service answers only after it has switched the events on.
        sandbox.tool("list", service.pid()).run().assertStatus(0);
        half.resume();
        service.awaitPause("a-200").resume();
        rig.awaitNoRings();

        assertThat(rig.status().required("errors")).hasSize(2);
        assertThat(rig.countInOrder()).isEqualTo(Map.of(service.pid(), 200L));
        assertThat(sandbox.count(sandbox.directory().resolve("removed"))).isEqualTo(Totals.lossless(100));
        assertThat(sandbox.count(sandbox.directory().resolve("changed"))).isEqualTo(Totals.lossless(150));
    }

    @Test
    void stoppingFinishesServicesThatExitAndSavesTheLastEventsOfTheOthers() throws Exception {
        rig.configure(
                "[all]",
                "output = traces",
                "buffer-size = 1m",
                "[flight]",
                "output = flight",
                "buffer-size = 1m",
                "when-full = overwrite",
                "service = stays");
        Child daemon = rig.start(rig.daemon("--grace", "10m"));
        Child stays = sandbox.java(Stepping.class, "stays", 300)
                .env("RINGMARK_SERVICE", "stays")
                .start();
        Child exits = sandbox.java(Stepping.class, "exits", 200).start();
        stays.awaitPause("stays-300");
        Child.Pause exiting = exits.awaitPause("exits-200");

        daemon.signal("TERM");
        exiting.resume();
        daemon.awaitMessage("finished: 200 events");
        List<String> log = rig.stop(daemon);

        assertThat(log).anyMatch(line -> line.startsWith("ringmark: snapshot: 300 events, 0 lost"));
        assertThat(rig.countInOrder()).isEqualTo(Map.of(stays.pid(), 300L, exits.pid(), 200L));
        assertThat(sandbox.count(sandbox.directory().resolve("flight"))).isEqualTo(Totals.lossless(300));
        assertThat(requests()).hasSize(2);
        JsonNode status = rig.status();
        assertThat(status.required("daemon").asBoolean()).isFalse();
        assertThat(DaemonRig.states(DaemonRig.recording(status, "all"))).containsExactly("waiting");
    }

    @Test
    void aRecordingThatHangsHoldsUpNeitherTheOthersNorTheExit() throws Exception {
        rig.configure(
                "[all]",
                "output = traces",
                "buffer-size = 1m",
                "[flight]",
                "output = flight",
                "buffer-size = 1m",
                "when-full = overwrite",
                "service = stuck");
        Child daemon = rig.start(rig.daemon("--grace", "0", "--deadline", "4s"));
        Child stuck = sandbox.java(Counting.class, 10, "written")
                .env("RINGMARK_SERVICE", "stuck")
                .start();
        stuck.awaitPause("written");
        Path rings = rig.rings().stream()
                .filter(path -> path.toString().contains("recording-flight-"))
                .findFirst()
                .orElseThrow();

        // The last snapshot waits for this lock as it would for a disk.
        try (FileChannel snapshot = FileChannel.open(
                rings.resolveSibling("snapshot"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            assertThat(snapshot.lock().isValid()).isTrue();
            DaemonRig.kill(stuck);
            sandbox.java(Counting.class, 20).run().assertSilent();
            rig.awaitFinishedTraces(sandbox.output(), 2);

            assertThat(rig.stop(daemon)).last().asString().contains("stopped at the deadline");
        }
        assertThat(sandbox.tool("recover").run().assertSilent().output()).startsWith("recovered 10 events, 0 lost");
    }

    @Test
    void deletesOldTracesOfARecordingThatNoServiceAnswers() throws Exception {
        rig.configure("[all]", "output = traces", "buffer-size = 1m", "max-age = 1h");
        Child daemon = rig.start();
        sandbox.java(Counting.class, 10).run().assertSilent();
        daemon.awaitMessage("finished: 10 events");

        for (Path file : FileTrees.files(sandbox.output())) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        }
        Path notes = Files.writeString(sandbox.output().resolve("notes.txt"), "mine");

        Patience.await("the deletion")
                .ignoreExceptions()
                .until(() -> FileTrees.files(sandbox.output()).equals(List.of(notes)));
    }

    @Test
    void checksAConfigFileAndChangesNothing() throws Exception {
        Child example = sandbox.tool("daemon", "--check", "--config", Product.CHECKOUT.resolve("deploy/daemon.conf"))
                .start();
        rig.configure("[all]", "output = traces", "[other]", "output = other", "buffer-size = lots");

        assertThat(rig.daemon().run().assertStatus(2).onlyMessage())
                .startsWith("ringmark: daemon.conf:5: buffer-size: \"lots\" is not a size");
        assertThat(example.awaitExit().assertStatus(0).onlyMessage()).endsWith("is in order, with all, orders, flight");
        assertThat(sandbox.output()).doesNotExist();
        assertThat(sandbox.runDirectory()).doesNotExist();
    }

    private List<Path> requests() throws IOException {
        return FileTrees.files(sandbox.runDirectory().resolve("requests"));
    }
}
