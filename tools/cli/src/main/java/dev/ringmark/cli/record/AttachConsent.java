package dev.ringmark.cli.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.agent.AgentAttacher;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import picocli.CommandLine.Option;

/** Warns of the services that attaching would slow down, and on a terminal asks for confirmation. */
final class AttachConsent {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before attaching to a JVM that this slows down.")
    boolean yes;

    /** Throws if the answer is no. */
    void obtain(RunDirectory run, ServiceSelector selector, RecordingOptions options, Terminal terminal)
            throws IOException {
        List<String> slowdowns = AgentAttacher.slowdowns(run, selector, options);
        slowdowns.forEach(terminal::report);
        if (slowdowns.isEmpty() || yes || !Platform.isInteractive()) {
            return;
        }
        terminal.err().print("Attach anyway? [y/N] ");
        terminal.err().flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new IOException("nothing was attached or recorded");
        }
    }
}
