package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The consumer is dead or suspended, and the service does not notice. */
class StalledConsumerIT {
    private static final int EVENTS = 3_000_000;

    /** The shell outlives a killed consumer, and tells how the service ended. */
    private static final String REPORT_STATUS = "\"$@\"; echo status=$?";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void withAKilledConsumerTheServiceFinishesTheTraceAndRunsOnUnrecorded() throws Exception {
        Child record = flood().start();
        record.awaitPause("unloaded").resume();
        Child.Pause loaded = record.awaitPause("loaded");
        record.signal("KILL");
        record.awaitExit().assertStatus(128 + 9);
        record.awaitMessage("the command that recorded this process is gone");

        loaded.resume();
        record.awaitOutput("status=");

        assertServiceUnharmed(record.awaitExit());
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(1));
    }

    @Test
    void aSuspendedConsumerHoldsUpNeitherStartNorExitAndThenAccountsForEverything() throws Exception {
        Child record = flood().start();
        Child.Pause unloaded = record.awaitPause("unloaded");
        record.suspend();

        unloaded.resume();
        record.awaitPause("loaded").resume();
        record.awaitOutput("status=");
        record.signal("CONT");

        Exit exit = record.awaitExit().assertClean();
        assertServiceUnharmed(exit);
        Totals totals = sandbox.count();
        assertThat(totals.losses()).containsOnlyKeys("rings_full");
        assertThat(totals.events()).isPositive().isEqualTo(exit.summary().events());
        assertThat(totals.accountedFor()).isEqualTo(EVENTS);
    }

    /** Its events would fill this heap several times over if they were queued. */
    private Command flood() {
        return sandbox.java(Flood.class).jvm("-Xmx16m").inScript(REPORT_STATUS).recorded("--buffer-size", "1m");
    }

    private static void assertServiceUnharmed(Exit exit) throws IOException {
        assertThat(exit.number("status")).isZero();
        assertThat(exit.number("allocated"))
                .as("bytes allocated by %d calls", EVENTS)
                .isLessThan(EVENTS);
    }

    static final class Flood {
        public static void main(String[] args) throws IOException {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            Program.pause("unloaded");
            Counting.COUNT.mark(0);
            Program.pause("loaded");
            long before = threads.getCurrentThreadAllocatedBytes();
            for (long n = 1; n < EVENTS; n++) {
                Counting.COUNT.mark(n);
            }
            Program.report("allocated", threads.getCurrentThreadAllocatedBytes() - before);
        }
    }
}
