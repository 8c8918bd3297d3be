package dev.ringmark.cli.inspect;

import dev.ringmark.cli.record.ControlCommand;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.services.ProcessList;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "ps",
        description = {
            "Show the processes that can be traced.",
            "",
            "These are this user's JVMs, or for root those of every user and container, with a line for each loaded copy"
                    + " of Ringmark. One without an instance takes --auto, --method and --jvm. If containers that are not"
                    + " visible from here share a process id, give --pid the instance id.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark ps", "  ringmark ps --format json | jq '.jvms[].pid'"})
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
        List<ProcessList.Entry> jvms = ProcessList.read(run, services);
        long nowMs = System.currentTimeMillis();
        print(
                form.format == OutputFormat.TEXT
                        ? PsText.of(jvms, services, run.hasDaemon(), nowMs)
                        : PsJson.of(jvms, services, nowMs));
        if (jvms.isEmpty() && services.live().isEmpty() && services.unreadable().isEmpty()) {
            terminal.report("no traceable process is running in " + run.path()
                    + ", and no other JVM is in reach; root sees those of every user");
        }
        int dead = services.deadWithRings().size();
        if (dead > 0) {
            terminal.report(dead + (dead == 1 ? " dead process has" : " dead processes have")
                    + " left rings; 'ringmark recover' saves their events and frees the memory");
        }
        return ExitStatus.DONE;
    }
}
