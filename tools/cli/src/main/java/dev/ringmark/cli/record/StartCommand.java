package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.named.NamedRecordings;
import dev.ringmark.daemon.services.RequestResponses;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "start",
        customSynopsis = "ringmark start NAME [-o DIR] [-e PATTERN]... [OPTION]...",
        sortOptions = false,
        description = {
            "Start a named recording, which lasts until it is stopped.",
            "",
            "It records every service that it selects, all by default, and those that start later from their first event."
                    + " It needs 'ringmark daemon' to be running, unless it is a flight recorder.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark start orders -o traces --service shop -e 'shop:*' --max-size 1g",
            "  ringmark start blackbox -o snapshots --when-full overwrite",
            "  ringmark start slow --when-full overwrite --trigger 'db:query over 200ms'"
        })
public final class StartCommand extends ControlCommand {
    @Parameters(paramLabel = "NAME", description = "What to call it: letters, digits, '.', '-' and '_'.")
    String name = "";

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServiceFlags services = new ServiceFlags();

    @Mixin
    RecordingFlags flags = new RecordingFlags();

    @Mixin
    RelayOption relay = new RelayOption();

    @Mixin
    AttachConsent consent = new AttachConsent();

    public StartCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public int run() throws IOException {
        RecordingOptions options = relay.addTo(flags.toOptions());
        RunDirectory run = RunDirectory.openConfigured();
        Path directory = output.choose().toAbsolutePath().normalize();
        LinkSettings link = relay.toLink(output);
        NamedRecordings recordings = new NamedRecordings(run, terminal::report);
        ServiceSelector selector = services.resolve(run, options);
        consent.obtain(run, selector, options, terminal);
        RequestResponses responses = link == null
                ? recordings.start(name, directory, selector, options)
                : recordings.start(name, link, selector, options);
        // The agent does not count as a separate service.
        long count = responses.recording().stream()
                .map(service -> service.info().process() + " " + service.info().service())
                .distinct()
                .count();
        terminal.report("started " + name + " in " + count + (count == 1 ? " service" : " services") + "; "
                + (options.storage().whenFull().overwrite() ? "snapshots" : "traces") + " go to "
                + (link == null ? directory : "the relay at " + link.relay()));
        return responses.refusals().isEmpty() && responses.silent().isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
