package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.named.NamedRecordings;
import dev.ringmark.options.EventSelection;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Changes the events of a named recording. */
public abstract class SwitchCommand extends ControlCommand {
    private static final String DETAILS = "It returns once the running services have applied the change. Of the"
            + " patterns that were ever enabled or disabled, the last that matches an event wins.";

    private final boolean enables;

    @Parameters(index = "0", paramLabel = "NAME", description = "A recording from 'ringmark start'.")
    String name = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PATTERN",
            description = "Events whose name matches. * stands for any text, and a leading ! does the opposite.")
    List<String> patterns = new ArrayList<>();

    @Command(
            name = "enable",
            description = {"Add events to a named recording.", "", DETAILS, ""},
            footerHeading = "%nExamples:%n",
            footer = {"  ringmark enable orders 'db:*'", "  ringmark enable orders 'db:*' '!db:ping'"})
    public static final class Enable extends SwitchCommand {
        public Enable(Terminal terminal) {
            super(terminal, true);
        }
    }

    @Command(
            name = "disable",
            description = {"Take events out of a named recording.", "", DETAILS, ""},
            footerHeading = "%nExamples:%n",
            footer = {"  ringmark disable orders shop:search", "  ringmark disable orders '*'"})
    public static final class Disable extends SwitchCommand {
        public Disable(Terminal terminal) {
            super(terminal, false);
        }
    }

    private SwitchCommand(Terminal terminal, boolean enables) {
        super(terminal);
        this.enables = enables;
    }

    @Override
    public final int run() throws IOException {
        EventSelection events = EventSelection.parse(patterns);
        NamedRecordings recordings = new NamedRecordings(RunDirectory.findConfigured(), terminal::report);
        return recordings.switchEvents(name, events, enables) ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
