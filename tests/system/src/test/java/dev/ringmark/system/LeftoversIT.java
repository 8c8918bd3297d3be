package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What commands and services leave behind, and who can use it. */
class LeftoversIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aJobFinishesItsOwnTraceWhileTheDaemonIsDown() throws Exception {
        DaemonRig rig = new DaemonRig(sandbox);
        rig.configure("[jobs]", "output = traces");
        DaemonRig.kill(rig.start());

        for (int job = 0; job < 3; job++) {
            sandbox.java(Counting.class, 5)
                    .env("RINGMARK_SERVICE", "job" + job)
                    .run()
                    .assertSilent();
        }

        assertThat(rig.rings()).isEmpty();
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(15));
    }

    @Test
    void aDaemonWithFewDescriptorsWritesHundredsOfStreams() throws Exception {
        DaemonRig rig = new DaemonRig(sandbox);
        rig.configure("[wide]", "output = traces", "buffers = per-thread");
        rig.start(rig.daemon("--grace", "0").inScript("ulimit -n 64 && exec \"$@\""));

        sandbox.java(ManyThreads.class).run().assertSilent();
        rig.awaitNoRings();

        assertThat(FileTrees.eventStreams(sandbox.output())).hasSizeGreaterThan(64);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(150 * 1000));
    }

    static final class ManyThreads {
        public static void main(String[] args) throws InterruptedException {
            // In step, since rings whose packets do not overlap in time share a stream.
            Phaser round = new Phaser(150);
            Program.join(Program.startWriters(150, writer -> {
                for (int i = 0; i < 1000; i++) {
                    Counting.COUNT.mark(i);
                    if (i % 10 == 0) {
                        round.arriveAndAwaitAdvance();
                    }
                }
            }));
        }
    }

    @Test
    void theNextExportDeletesWhatAKilledOneLeft() throws Exception {
        sandbox.java(Counting.class, 1_000_000).recordingItself().run().assertSilent();
        Path exports = Files.createDirectory(sandbox.directory().resolve("exports"));
        Child killed = sandbox.tool("export", sandbox.output(), "-o", exports.resolve("first.json"))
                .start();
        Patience.await("its directory").until(() -> exports.toFile().listFiles(File::isDirectory).length > 0);
        DaemonRig.kill(killed);

        sandbox.tool("export", sandbox.output(), "--filter", "n == 1", "-o", exports.resolve("second.json"))
                .run()
                .assertStatus(0);

        assertThat(exports.toFile().list()).containsExactly("second.json");
        FileTrees.delete(sandbox.output());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ps", "status", "recover", "send", "stop none", "snapshot", "rotate none", "disable none x"})
    void aCommandThatStartsNoRecordingCreatesNoRunDirectory(String command) throws Exception {
        Exit exit = sandbox.tool((Object[]) command.split(" ", -1)).run();

        assertThat(sandbox.runDirectory()).doesNotExist();
        assertThat(exit.errors()).noneMatch(line -> line.contains("no such file") || line.contains("Exception"));
    }

    @Test
    void everyUserCanReadTheJars() throws IOException {
        assumeTrue(
                Files.getPosixFilePermissions(Product.TEST_CLASSES).contains(PosixFilePermission.OTHERS_READ),
                "the umask forbids it");
        for (Path jar : FileTrees.files(Product.LIB)) {
            assertThat(Files.getPosixFilePermissions(jar)).as("%s", jar).contains(PosixFilePermission.OTHERS_READ);
        }
    }
}
