package dev.ringmark.daemon.record;

import dev.ringmark.os.ForegroundJob;
import dev.ringmark.os.OperatingSystem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes signals on to a launched program instead of letting them end this process, which must outlive the program to
 * finish its trace.
 */
public final class SignalForwarder {
    /** The JVM keeps QUIT and USR2 for itself. */
    private static final List<String> SIGNALS = List.of("INT", "TERM", "HUP", "USR1");

    private final Consumer<String> problems;
    private final List<String> early = new ArrayList<>();
    private @Nullable Process program;

    private SignalForwarder(Consumer<String> problems) {
        this.problems = problems;
    }

    /** Signals that arrive before {@link #forwardTo} are held until then. */
    public static SignalForwarder install(Consumer<String> problems) {
        SignalForwarder relay = new SignalForwarder(problems);
        Signals.handle(SIGNALS, relay::relay, problems);
        return relay;
    }

    public synchronized void forwardTo(Process started) {
        program = started;
        early.forEach(this::relay);
    }

    private synchronized void relay(String signal) {
        if (program == null) {
            early.add(signal);
        } else if (OperatingSystem.isWindows()) {
            // Its only signals are console events, which the program gets too.
            return;
        } else if (signal.equals("TERM")) {
            // Through the handle, because Process.destroy also closes the program's pipes.
            program.toHandle().destroy();
        } else if (program.isAlive() && !(signal.equals("INT") && ForegroundJob.isLedByThisCommand())) {
            // Not Ctrl-C, which the terminal sends to the program too: a second one often means "quit at once".
            try {
                // The shell's own kill: slim images have no program of that name.
                new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + program.pid())
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
            } catch (IOException e) {
                problems.accept("cannot pass SIG" + signal + " on to the program: " + e.getMessage());
            }
        }
    }
}
