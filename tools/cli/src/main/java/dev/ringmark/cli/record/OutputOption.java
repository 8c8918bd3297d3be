package dev.ringmark.cli.record;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a recording goes. */
public final class OutputOption {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Add the trace to DIR; what is already there stays. Default: a new ringmark-DATE-TIME here.")
    @Nullable
    Path given;

    public Path choose() {
        if (given != null) {
            return given;
        }
        String name = "ringmark-"
                + LocalDateTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss"));
        Path directory = Path.of(name);
        for (int repeat = 2; Files.exists(directory); repeat++) {
            directory = Path.of(name + "-" + repeat);
        }
        return directory;
    }
}
