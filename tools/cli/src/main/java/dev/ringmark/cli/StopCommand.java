package dev.ringmark.cli;

import dev.ringmark.daemon.NamedRecordings;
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
final class StopCommand extends ControlCommand {
    @Parameters(paramLabel = "NAME", description = "A recording from 'ringmark start'.")
    String name = "";

    StopCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run() throws IOException {
        NamedRecordings recordings = new NamedRecordings(RunDirectory.findConfigured(), terminal::report);
        return recordings.stop(name) ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
