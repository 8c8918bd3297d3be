package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.named.RecordingLookup;
import dev.ringmark.daemon.named.SavedTraces;
import dev.ringmark.daemon.named.Snapshots;
import dev.ringmark.daemon.record.SudoOwner;
import dev.ringmark.daemon.services.RunDirectories;
import dev.ringmark.daemon.view.ProcessView;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "snapshot",
        description = {
            "Save the recent past that a flight recorder holds.",
            "",
            "It prints the snapshots, one for each service. Writers are not stalled, and the recording goes on.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark snapshot blackbox", "  ringmark print $(ringmark snapshot --pid 4242 -o incident)"})
public final class SnapshotCommand extends SavingCommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description =
                    "Save to DIR, where no limit on size or age applies. Default: the recording's directory, or for another user's or container's process a new one here.")
    @Nullable
    Path output;

    public SnapshotCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    RunDirectory runDirectory() throws IOException {
        return RunDirectories.reaching(ServiceFlags.lookups(pids), false);
    }

    @Override
    SavedTraces save(RecordingLookup lookup) throws IOException {
        Path directory =
                output == null && ProcessView.isForeign(lookup.run().path()) ? new OutputOption().choose() : output;
        if (directory == null) {
            return Snapshots.take(lookup, null, terminal::report);
        }
        SudoOwner owner = new SudoOwner(directory, terminal::report);
        SavedTraces saved = Snapshots.take(lookup, directory, terminal::report);
        owner.handOver(saved.traces());
        return saved;
    }
}
