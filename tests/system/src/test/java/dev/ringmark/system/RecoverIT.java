package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.DaemonPrograms.Stepping;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code recover}, where no daemon ran. */
class RecoverIT {
    private static final long EVENTS = 20_000;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig rig = new DaemonRig(sandbox);

    @Test
    void finishesAKilledServicesOwnRecordingOnceAndLeavesALivingOnesAlone() throws Exception {
        Child service =
                sandbox.java(Stepping.class, "a", 100, EVENTS).recordingItself().start();
        Child.Pause alive = service.awaitPause("a-100");
        assertThat(recover().assertStatus(0).errors()).first().asString().contains("is running, so its rings");
        alive.resume();
        service.awaitPause("a-" + EVENTS);
        DaemonRig.kill(service);

        Path away = Files.move(sandbox.output(), sandbox.directory().resolve("away"));
        assertThat(recover().assertStatus(1).onlyMessage())
                .contains(sandbox.output().toString(), "with -o");
        assertThat(sandbox.output()).doesNotExist();
        Files.move(away, sandbox.output());

        assertThat(recover().assertSilent().output()).startsWith("recovered " + EVENTS + " events, 0 lost");
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
        assertThat(recover(sandbox.output()).assertStatus(0).onlyMessage()).contains("nothing to recover");
        assertThat(rig.countInOrder()).isEqualTo(Map.of(service.pid(), EVENTS));
    }

    @Test
    void givesTheTraceFromAnyCopyOfTheRingsOnAnotherHost() throws Exception {
        rig.configure("[all]", "output = gone", "buffer-size = 1m", "rotate-size = 64k");
        rig.stop(rig.start());
        Child service = sandbox.java(Counting.class, EVENTS, "written").start();
        service.awaitPause("written");
        DaemonRig.kill(service);
        Path recording = rig.rings().get(0).getParent();
        Path run = copy(sandbox.runDirectory(), "run copy");
        Path instance = copy(recording.getParent(), "instance");
        Files.delete(instance.resolve("alive"));
        Path single = copy(recording, "r");
        for (Path file : FileTrees.files(single)) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
        }
        Files.setPosixFilePermissions(single, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(recover("--from", single).assertStatus(1).onlyMessage()).contains("which is still there");
        Files.move(sandbox.runDirectory(), sandbox.directory().resolve("first host"));
        Files.delete(sandbox.directory().resolve("gone"));
        byte[] rings = Files.readAllBytes(single.resolve("rings"));

        assertThat(recover("--from", run).assertStatus(1).onlyMessage()).contains("with -o");
        for (Path from : List.of(run, instance, single)) {
            Path output = from.equals(single) ? sandbox.output() : Path.of(from + " traces");
            assertThat(recover("--from", from, "-o", output).assertSilent().output())
                    .startsWith("recovered " + EVENTS + " events, 0 lost");
            assertThat(sandbox.count(output)).isEqualTo(Totals.lossless(EVENTS));
        }
        assertThat(recover("--from", single, "-o", sandbox.output())
                        .assertStatus(0)
                        .errors()
                        .get(0))
                .endsWith("is already finished");

        assertThat(rig.countInOrder()).isEqualTo(Map.of(service.pid(), EVENTS));
        assertThat(DaemonRig.find(run, "rings")).isEmpty();
        assertThat(single.resolve("rings")).hasBinaryContent(rings);
        assertThat(sandbox.output().toFile().list()).hasSize(1);
        assertThat(sandbox.directory().resolve("gone")).doesNotExist();
    }

    @Test
    void repairsATraceWhoseRingsAreGone() throws Exception {
        Child service = sandbox.java(Stepping.class, "a", EVENTS, EVENTS + 1)
                .recordingItself()
                .start();
        Child.Pause allButOne = service.awaitPause("a-" + EVENTS);
        sandbox.awaitEventsOnDisk(events -> events == EVENTS);
        Map<Path, Long> sizes = streamSizes();
        allButOne.resume();
        sandbox.awaitEventsOnDisk(events -> events == EVENTS + 1);
        DaemonRig.kill(service);
        Files.move(sandbox.runDirectory(), sandbox.directory().resolve("before the reboot"));
        // A thread that changes its CPU writes several streams. The one that grew ends with the last event's packet.
        Map<Path, Long> grown = streamSizes();
        grown.entrySet().removeAll(sizes.entrySet());
        assertThat(grown).hasSize(1);
        Path stream = grown.keySet().iterator().next();
        try (FileChannel file = FileChannel.open(stream, StandardOpenOption.WRITE)) {
            file.truncate(file.size() - 5);
        }
        sandbox.reader("stats", sandbox.output()).assertStatus(3);

        assertThat(recover(sandbox.output()).assertSilent().output())
                .isEqualTo("repaired " + stream.getParent().getParent() + "\n");

        assertThat(rig.countInOrder()).isEqualTo(Map.of(service.pid(), EVENTS));
    }

    @Test
    void leavesADeadServiceToTheRunningDaemon() throws Exception {
        rig.configure("[all]", "output = traces", "buffer-size = 1m");
        Child daemon = rig.start();
        daemon.suspend();
        sandbox.java(Counting.class, 10).run().assertSilent();

        assertThat(recover().assertStatus(0).errors().get(0)).contains("the running daemon will finish the trace");

        daemon.signal("CONT");
        daemon.awaitMessage("finished: 10 events");
    }

    @Test
    void createsNothingInADirectoryThatHoldsNoRings() throws Exception {
        Path other = Files.createDirectories(sandbox.directory().resolve("photos/recording-1"))
                .getParent();

        assertThat(recover("--from", other, "-o", "out").assertStatus(1).onlyMessage())
                .contains("photos is not a run directory");
        assertThat(recover("--from", "missing").assertStatus(1).onlyMessage()).endsWith("missing does not exist");

        assertThat(FileTrees.all(other)).hasSize(2);
        assertThat(sandbox.directory().resolve("out")).doesNotExist();
    }

    private Exit recover(Object... arguments) throws IOException, InterruptedException {
        return sandbox.tool(Stream.concat(Stream.of("recover"), Stream.of(arguments))
                        .toArray())
                .run();
    }

    private Map<Path, Long> streamSizes() throws IOException {
        Map<Path, Long> sizes = new HashMap<>();
        for (Path stream : FileTrees.eventStreams(sandbox.output())) {
            sizes.put(stream, Files.size(stream));
        }
        return sizes;
    }

    private Path copy(Path directory, String name) throws IOException {
        Path copy = sandbox.directory().resolve(name);
        FileTrees.copy(directory, copy);
        return copy;
    }
}
