package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.named.RecordingLookup;
import dev.ringmark.daemon.named.SavedTraces;
import dev.ringmark.daemon.named.Snapshots;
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
            description = "Save to DIR, where no limit on size or age applies. Default: the recording's directory.")
    @Nullable
    Path output;

    public SnapshotCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SavedTraces save(RecordingLookup lookup) throws IOException {
        return Snapshots.take(lookup, output, terminal::report);
    }
}
