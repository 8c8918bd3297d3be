package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
    void aDeletedTraceGoesOnAndCountsWhatWent() throws Exception {
        Exit exit = recordAndDeleteHalfWay(sandbox.output());

        assertThat(exit.assertStatus(1).onlyMessage()).contains("were deleted", "goes on in chunk-000002");
        assertThat(exit.summary().lost()).isEqualTo(EVENTS_EACH_SIDE);
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(new Totals(EVENTS_EACH_SIDE, Map.of("deleted", (long) EVENTS_EACH_SIDE)));
        Trace.assertCountsUp(trace.events(), EVENTS_EACH_SIDE);
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void retentionGoesOnToo() throws Exception {
        recordAndDeleteHalfWay(sandbox.output(), "--max-size", "512k").assertStatus(1);

        assertThat(FileTrees.bytes(sandbox.output())).isBetween(1L, 512L << 10);
    }

    private Exit recordAndDeleteHalfWay(Path directory, String... options) throws Exception {
        Child record = sandbox.java(TwoHalves.class).recorded(options).start();
        Child.Pause halfWay = record.awaitPause("half");
        Patience.await("the first half")
                .ignoreExceptions()
                .until(() -> sandbox.reader("print", sandbox.output(), "--filter", "n == " + (EVENTS_EACH_SIDE - 1))
                        .output()
                        .contains("n "));
        // All at once, so that the outcome does not depend on how far the deletion is when Ringmark looks.
        Path doomed = Files.move(directory, directory.resolveSibling(directory.getFileName() + ".deleted"));
        sandbox.command("rm", "-r", doomed).run().assertSilent();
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
