package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A daemon and services that are each process 1 of a container, and share only the run directory. */
class SidecarIT {
    /** Hides the directory {@code $1} behind an empty one. */
    private static final String HIDING = "mount -t tmpfs tmpfs \"$1\" && shift && exec \"$@\"";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig rig = new DaemonRig(sandbox);

    @Test
    void keepsServicesWithOneProcessIdApartAndFinishesEachAsItEnds() throws Exception {
        Needs.program("unshare");
        Files.createDirectory(sandbox.output());
        Exit trial = contained(sandbox.command("true")).run();
        assumeTrue(trial.status() == 0, "cannot make namespaces: " + trial.errors());
        rig.configure("[all]", "output = traces", "buffer-size = 1m");
        Child daemon = rig.start(inNamespaces(rig.daemon()));
        Child killed = contained(counting(1000, "killed")).start();
        Child exits = contained(counting(2000, "exits")).start();
        Path paused = sandbox.directory().resolve("exits.paused");
        Patience.await("both services")
                .until(() -> Files.exists(paused) && Files.exists(paused.resolveSibling("killed.paused")));

        JsonNode all = Patience.await("both recordings")
                .until(
                        () -> DaemonRig.recording(rig.status(), "all"),
                        now -> DaemonRig.states(now).equals(List.of("recording", "recording")));
        assertThat(all.findValuesAsText("pid")).containsExactly("1", "1");

        processIn(killed).destroyForcibly();
        daemon.awaitMessage("finished: 1000 events, 0 lost");
        assertThat(DaemonRig.states(DaemonRig.recording(rig.status(), "all"))).containsExactly("recording");

        processIn(daemon).destroy();
        Files.delete(paused);
        exits.awaitExit().assertSilent();
        assertThat(daemon.awaitExit().assertStatus(0).errors()).last().isEqualTo("ringmark: daemon stopped");
        Child next = rig.start(inNamespaces(rig.daemon()));
        rig.awaitNoRings();
        processIn(next).destroy();
        next.awaitExit().assertStatus(0);

        assertThat(DaemonRig.find(sandbox.output(), "summary.txt")).hasSize(2);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(3000));
    }

    @Test
    void aRunDirectoryOnDiskOutlivesTheServiceAndTheDaemon() throws Exception {
        // The build's directory is on a disk even where the temporary one is not.
        Path volume = Files.createTempDirectory(Product.TEST_CLASSES.getParent(), "volume");
        assumeTrue(!Files.getFileStore(volume).type().equals("tmpfs"), "the checkout is not on a disk");
        rig.configure("[all]", "output = traces", "buffer-size = 1m");
        Child daemon = rig.start(rig.daemon().env("RINGMARK_DIR", volume));
        daemon.suspend();
        Child service = sandbox.java(Counting.class, 20_000, "written")
                .env("RINGMARK_DIR", volume)
                .start();
        service.awaitPause("written");
        DaemonRig.kill(service);
        DaemonRig.kill(daemon);

        rig.start(rig.daemon().env("RINGMARK_DIR", volume)).awaitMessage("finished: 20000 events, 0 lost");

        assertThat(rig.countInOrder()).isEqualTo(Map.of(service.pid(), 20_000L));
        assertThat(DaemonRig.find(volume, "rings")).isEmpty();
    }

    /** The containers share /tmp, where every process 1 would claim the same file for the JVM's counters. */
    private Command counting(int events, String pause) {
        return sandbox.java(Counting.class, events, pause);
    }

    /** A service, which cannot see the daemon's output. */
    private Command contained(Command service) {
        return inNamespaces(service.under(sandbox.output().toString()).inScript(HIDING));
    }

    private static Command inNamespaces(Command command) {
        return command.under("unshare", "--map-root-user", "--pid", "--mount", "--mount-proc", "--kill-child");
    }

    private static ProcessHandle processIn(Child container) {
        return ProcessHandle.of(container.pid())
                .orElseThrow()
                .children()
                .findFirst()
                .orElseThrow();
    }
}
