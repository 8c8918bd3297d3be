package dev.ringmark.cli.inspect;

import dev.ringmark.cli.record.ControlCommand;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "ps",
        description = {
            "Show the processes that can be traced.",
            "",
            "These are the JVMs of this user that have defined an event and share this run directory. Each loaded copy of"
                    + " Ringmark is one instance. If containers share a process id, give --pid the instance id.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark ps", "  ringmark ps --format json | jq '.instances[].pid'"})
public final class PsCommand extends ControlCommand {
    @Mixin
    FormatOption form = new FormatOption();

    public PsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public int run() throws IOException {
        RunDirectory run = RunDirectory.findConfigured();
        RunningServices services = RunningServices.in(run);
        long nowMs = System.currentTimeMillis();
        print(
                form.format == OutputFormat.TEXT
                        ? PsText.of(services, run.hasDaemon(), nowMs)
                        : PsJson.of(services, nowMs));
        if (services.live().isEmpty() && services.unreadable().isEmpty()) {
            terminal.report("no traceable process is running in " + run.path() + "; a JVM appears once it has defined"
                    + " an event, if it runs as this user with this " + RunDirectory.DIR_VARIABLE);
        }
        int dead = services.deadWithRings().size();
        if (dead > 0) {
            terminal.report(dead + (dead == 1 ? " dead process has" : " dead processes have")
                    + " left rings; 'ringmark recover' saves their events and frees the memory");
        }
        return ExitStatus.DONE;
    }
}
