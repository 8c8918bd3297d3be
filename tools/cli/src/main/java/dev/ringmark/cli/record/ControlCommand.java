package dev.ringmark.cli.record;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.cli.terminal.ClosedPipe;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that acts on running services. It turns their failures into a message and an exit status. */
public abstract class ControlCommand implements Callable<Integer> {
    public final Terminal terminal;

    @Spec
    public CommandSpec spec = CommandSpec.create();

    @Mixin
    HelpOption help = new HelpOption();

    public ControlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns the exit status. Throws {@link IllegalArgumentException} for wrong usage. */
    public abstract int run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        try {
            return run();
        } catch (IllegalArgumentException e) {
            terminal.report(e.getMessage() + "; see '" + spec.qualifiedName() + " --help'");
            return ExitStatus.WRONG_USAGE;
        } catch (IOException e) {
            terminal.report(PrivateFiles.describe(e));
            return ExitStatus.FAILED;
        }
    }

    /** Writes one line of the result. It is escaped, since it may quote what a service calls itself. */
    final void printLine(String line) throws IOException {
        print(Escapes.forTerminal(line) + "\n");
    }

    /** Writes a result that is safe for a terminal already. */
    public final void print(String result) throws IOException {
        try {
            terminal.out().write(result.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            if (!ClosedPipe.caused(e)) {
                throw new IOException("cannot write the output: " + e.getMessage(), e);
            }
        }
    }
}
