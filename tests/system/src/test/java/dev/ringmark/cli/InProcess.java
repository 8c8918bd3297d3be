package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.system.support.Exit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs a command in the test's own JVM, which saves starting one. */
public final class InProcess {
    private InProcess() {}

    public static Exit run(Path outputFile, Object... arguments) throws IOException {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try (OutputStream out = Files.newOutputStream(outputFile)) {
            int status = Main.run(
                    Terminal.of(out, err),
                    Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
            return new Exit(status, outputFile, err.toString(UTF_8).lines().toList());
        }
    }
}
