package dev.ringmark.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.cli.terminal.ClosedPipe;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.status.RunStatus;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        sortOptions = false,
        description = {
            "Show the recordings that are running, and recent errors.",
            "",
            "Each recorded process gets its state, events, rate, ring fill, and losses by cause. It needs no daemon.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark status", "  ringmark status web --format json | jq '.recordings[].lost'"})
public final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Show only this recording.")
    @Nullable
    String name;

    @Mixin
    FormatOption form = new FormatOption();

    @Mixin
    HelpOption help = new HelpOption();

    public StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        String text;
        try {
            RunStatus all = RunStatus.measure(RunDirectory.findConfigured());
            RunStatus status = name == null ? all : all.named(name);
            text = form.format == OutputFormat.TEXT ? StatusText.of(status) : StatusJson.of(status);
        } catch (IOException e) {
            terminal.report(PrivateFiles.describe(e));
            return ExitStatus.FAILED;
        }
        try {
            terminal.out().write(text.getBytes(UTF_8));
            terminal.out().flush();
        } catch (IOException e) {
            if (!ClosedPipe.caused(e)) {
                terminal.report("cannot write the output: " + e.getMessage());
                return ExitStatus.FAILED;
            }
        }
        return ExitStatus.DONE;
    }
}
