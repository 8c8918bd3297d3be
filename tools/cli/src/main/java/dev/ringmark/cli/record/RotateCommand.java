package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.named.RecordingLookup;
import dev.ringmark.daemon.named.Rotation;
import dev.ringmark.daemon.named.SavedTraces;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "rotate",
        description = {
            "Finish a recording's chunks, and start new ones.",
            "",
            "It prints the finished chunks, one for each service. Each is a trace that can be read, moved or deleted"
                    + " while the recording goes on.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark rotate orders", "  ringmark stats $(ringmark rotate --pid 4242)"})
public final class RotateCommand extends SavingCommand {
    public RotateCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SavedTraces save(RecordingLookup lookup) throws IOException {
        return Rotation.run(lookup, terminal::report);
    }
}
