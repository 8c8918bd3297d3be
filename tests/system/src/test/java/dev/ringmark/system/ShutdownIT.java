package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The service's own shutdown hooks are recorded to their end. */
class ShutdownIT {
    private static final int HOOKS = 6;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @CsvSource({"return, 0", "exit, 7", "signal, 143"})
    void slowHooksAreInTheServicesOwnTrace(String ending, int status) throws Exception {
        assertHooksRecorded(sandbox.java(SlowHooks.class, ending).recordingItself(), ending, status);
    }

    @Test
    void slowHooksAreInTheTraceOfTheRecordCommand() throws Exception {
        assertHooksRecorded(sandbox.java(SlowHooks.class, "signal").recorded(), "signal", 143);
    }

    @Test
    void aMarkerThatIsFirstUsedInAHookIsRecorded() throws Exception {
        sandbox.java(FirstUseInHook.class).recordingItself().run().assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(1));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    private void assertHooksRecorded(Command command, String ending, int status) throws Exception {
        Child child = command.start();
        if (ending.equals("signal")) {
            child.awaitPause("running");
            child.signal("TERM");
        }

        assertThat(child.awaitExit().assertStatus(status).messages()).isEmpty();
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(1 + 2 * HOOKS));
        assertThat(trace.byThread()).hasSize(1 + HOOKS);
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    static final class SlowHooks {
        public static void main(String[] args) throws IOException {
            for (int i = 0; i < HOOKS; i++) {
                if (i == HOOKS / 2) {
                    // Ringmark's own hook is registered here, with hooks on both sides.
                    Counting.COUNT.mark(0);
                }
                long workNs = TimeUnit.MILLISECONDS.toNanos(50L * (1 + i * 5 % HOOKS));
                Runtime.getRuntime().addShutdownHook(new Thread(() -> work(workNs), "hook-" + i));
            }
            if (args[0].equals("exit")) {
                System.exit(7);
            } else if (args[0].equals("signal")) {
                Program.pause("running");
            }
        }

        private static void work(long durationNs) {
            Counting.COUNT.mark(1);
            LockSupport.parkNanos(durationNs);
            Counting.COUNT.mark(2);
        }
    }

    static final class FirstUseInHook {
        public static void main(String[] args) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Counting.COUNT.mark(0)));
        }
    }
}
