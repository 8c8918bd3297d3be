package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Types Ctrl-C at a terminal in which {@code record} is the foreground job. */
final class CtrlC {
    /** It notes each SIGINT, and ends on SIGUSR1. */
    private static final String PROGRAM = """
            trap 'echo >>interrupts' INT
            trap 'exit 7' USR1
            echo ready
            while :; do sleep 0.01; done
            """;

    /** The terminal gets its keys from a pipe that stays open. The command's words pass through a file. */
    private static final String IN_TERMINAL = """
            { echo 'echo $$ >leader'; printf 'exec'; printf ' %q' "$@" record -o traces -- bash program; } >job
            mkfifo keys
            SHELL=$BASH exec script -qec 'exec bash job' /dev/null <>keys
            """;

    private CtrlC() {}

    /** @param tools starts the tools, and has no arguments yet */
    static void assertReachesTheProgramOnce(Sandbox sandbox, Command tools) throws IOException, InterruptedException {
        Needs.program("script");
        Needs.program("ps");
        Path directory = sandbox.directory();
        Files.writeString(directory.resolve("program"), PROGRAM);
        Child terminal = tools.under("env", "--default-signal", "bash", "-c", IN_TERMINAL, "bash")
                .start();
        terminal.awaitOutput("ready");

        Files.write(directory.resolve("keys"), new byte[] {3});
        Patience.await("the interrupt").until(() -> Files.exists(directory.resolve("interrupts")));
        // Passed on after any second SIGINT would have been.
        sandbox.command("bash", "-c", "kill -s USR1 $(<leader)").run().assertSilent();

        terminal.awaitExit().assertStatus(7);
        assertThat(Files.readAllLines(directory.resolve("interrupts"))).hasSize(1);
    }
}
