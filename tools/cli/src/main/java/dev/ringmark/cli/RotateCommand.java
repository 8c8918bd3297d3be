package dev.ringmark.cli;

import dev.ringmark.daemon.RecordingLookup;
import dev.ringmark.daemon.Rotation;
import dev.ringmark.daemon.Saved;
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
final class RotateCommand extends SavingCommand {
    RotateCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    Saved save(RecordingLookup lookup) throws IOException {
        return Rotation.run(lookup, terminal::report);
    }
}
