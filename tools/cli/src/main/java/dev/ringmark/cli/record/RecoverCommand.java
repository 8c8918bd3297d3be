package dev.ringmark.cli.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.recover.Recoverer;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        sortOptions = false,
        description = {
            "Finish the traces of dead processes from the rings that they left.",
            "",
            "It frees their shared memory, and never touches the rings of a running process. Running it again"
                    + " changes nothing.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark recover",
            "  ringmark recover --from copy-of-run-directory -o traces",
            "  ringmark recover traces    # after a reboot erased the rings"
        })
public final class RecoverCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--from",
            paramLabel = "DIR",
            description = "A run directory, or a copy of one, of an instance or of a recording. Default: RINGMARK_DIR.")
    @Nullable
    Path from;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Write the traces to DIR. Default: where they were being written.")
    @Nullable
    Path output;

    @Mixin
    HelpOption help = new HelpOption();

    @Parameters(paramLabel = "TRACE_DIR", description = "Also repair the truncated traces here, whose rings are gone.")
    List<Path> traces = new ArrayList<>();

    public RecoverCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Report report = new Report();
        try {
            for (Path directory : traces) {
                if (!Files.isDirectory(directory)) {
                    throw new IOException(
                            directory + (Files.exists(directory) ? " is not a directory" : " does not exist"));
                }
            }
            RunDirectory configured = RunDirectory.findConfigured();
            Path source = from == null ? configured.path() : from;
            Recoverer recoverer = new Recoverer(configured, output, report);
            if (from != null || Files.exists(source)) {
                recoverer.recoverRings(source);
            }
            traces.forEach(recoverer::repairTraces);
            if (recoverer.hasFailed()) {
                return ExitStatus.FAILED;
            } else if (recoverer.done() == 0) {
                terminal.report(
                        "nothing to recover in " + source + (traces.isEmpty() ? "" : ", and no trace to repair"));
            }
            return recoverer.metDamage() ? ExitStatus.PARTIAL : ExitStatus.DONE;
        } catch (IOException e) {
            terminal.report(PrivateFiles.describe(e));
            return ExitStatus.FAILED;
        }
    }

    private final class Report implements Recoverer.Listener {
        /** A PrintStream ignores write errors, which are no reason to leave rings behind. */
        private final PrintStream out = new PrintStream(terminal.out(), true, UTF_8);

        @Override
        public void recovered(Summary trace) {
            out.println(Escapes.forTerminal("recovered " + trace.describe()));
        }

        @Override
        public void repaired(Path trace) {
            out.println(Escapes.forTerminal("repaired " + trace));
        }

        @Override
        public void note(String message) {
            terminal.report(message);
        }
    }
}
