package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.send.DeliveryWaiter;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        sortOptions = false,
        description = {
            "Deliver the traces that are still waiting for a relay.",
            "",
            "They wait in a spool if the relay was unreachable when their recording ended. A daemon sends them"
                    + " automatically. With --to they go to another relay, or with other credentials.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark send", "  ringmark send /var/spool/ringmark/web-5c1d09e2 --to 7464"})
public final class SendCommand extends ControlCommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "SPOOL",
            description = "A spool, as 'ringmark status' shows it. Default: all that it shows.")
    List<Path> spools = new ArrayList<>();

    @Mixin
    LinkFlags link = new LinkFlags();

    @Option(names = "--compress", description = "Compress what is sent, with zstd.")
    boolean compress;

    public SendCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public int run() throws IOException {
        LinkSettings other = link.toLink(compress, null, null);
        RunDirectory run = spools.isEmpty() ? RunDirectory.findConfigured() : RunDirectory.openConfigured();
        List<Path> chosen = spools.isEmpty() ? Spools.list(run) : named();
        if (chosen.isEmpty()) {
            terminal.report("nothing waits for a relay in " + run.path());
        } else if (other != null) {
            Spools.tryLink(other, "send", terminal::report);
        }
        boolean delivered = true;
        for (Path spool : chosen) {
            if (other != null) {
                Spools.redirect(spool, other);
            }
            delivered &= DeliveryWaiter.awaitFinished(run, spool, terminal::report);
        }
        return delivered ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    /** Expands each argument, which is a spool or a directory that was given to {@code --spool}, into its spools. */
    private List<Path> named() throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path given : spools) {
            Path path = given.toAbsolutePath().normalize();
            List<Path> inside = Spool.isSpool(path)
                    ? List.of(path)
                    : PrivateFiles.list(path).stream()
                            .filter(Spool::isSpool)
                            .sorted()
                            .toList();
            if (inside.isEmpty()) {
                throw new IOException(given + " is not a spool, and holds none");
            }
            found.addAll(inside);
        }
        return found;
    }
}
