package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.named.NamedRecordings;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "stop",
        description = {
            "End a named recording.",
            "",
            "It returns once the traces are finished, with a summary of each on stderr. A flight recorder ends with a"
                    + " last snapshot. If no daemon is running, it finishes the traces itself.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = "  ringmark stop orders")
public final class StopCommand extends ControlCommand {
    @Parameters(paramLabel = "NAME", description = "A recording from 'ringmark start'.")
    String name = "";

    public StopCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public int run() throws IOException {
        NamedRecordings recordings = new NamedRecordings(RunDirectory.findConfigured(), terminal::report);
        return recordings.stop(name) ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
