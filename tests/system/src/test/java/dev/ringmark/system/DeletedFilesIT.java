package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Cleaners of temporary files, and people, delete directories that a recording is using. */
class DeletedFilesIT {
    private static final int EVENTS_EACH_SIDE = 50_000;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aRecordingOutlivesItsRunDirectory() throws Exception {
        Exit exit = recordAndDeleteHalfWay(sandbox.runDirectory());

        assertThat(exit.assertClean().summary().events()).isEqualTo(2 * EVENTS_EACH_SIDE);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(2 * EVENTS_EACH_SIDE));
    }

    @Test
    void aDeletedTraceIsAFailure() throws Exception {
        Exit exit = recordAndDeleteHalfWay(sandbox.output());

        assertThat(exit.assertStatus(1).messages()).anyMatch(line -> line.contains("was deleted or moved"));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    private Exit recordAndDeleteHalfWay(Path directory) throws Exception {
        Child record = sandbox.java(TwoHalves.class).recorded().start();
        Child.Pause halfWay = record.awaitPause("half");
        sandbox.awaitEventsOnDisk(events -> events == EVENTS_EACH_SIDE);
        sandbox.command("rm", "-r", directory).run().assertSilent();
        halfWay.resume();
        return record.awaitExit();
    }

    static final class TwoHalves {
        public static void main(String[] args) throws IOException {
            for (int n = 0; n < 2 * EVENTS_EACH_SIDE; n++) {
                if (n == EVENTS_EACH_SIDE) {
                    Program.pause("half");
                }
                Counting.COUNT.mark(n);
            }
        }
    }
}
