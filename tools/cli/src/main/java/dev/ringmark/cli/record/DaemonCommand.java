package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.Daemon;
import dev.ringmark.daemon.config.ConfigException;
import dev.ringmark.daemon.config.ConfigFile;
import dev.ringmark.daemon.status.MetricsServer;
import dev.ringmark.format.Durations;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "daemon",
        sortOptions = false,
        description = {
            "Write the traces of named recordings, for all services in the run directory.",
            "",
            "It runs in the foreground, and takes its recordings from a config file or from 'ringmark start'. SIGHUP"
                    + " reads the file again. After SIGTERM, or a crash, the next daemon resumes the recordings.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark daemon",
            "  ringmark daemon --config /etc/ringmark/daemon.conf --metrics 9757",
            "  ringmark daemon --config daemon.conf --check"
        })
public final class DaemonCommand implements Callable<Integer> {
    private static final long GRACE_NS = TimeUnit.SECONDS.toNanos(2);
    private static final long AFTER_GRACE_NS = TimeUnit.SECONDS.toNanos(8);
    private static final long MIN_DEADLINE_NS = TimeUnit.SECONDS.toNanos(1);

    private final Terminal terminal;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "Run the recordings that FILE names.")
    @Nullable
    Path config;

    @Option(names = "--check", description = "Only check the config file.")
    boolean check;

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "Serve counters to Prometheus at /metrics, on loopback unless HOST is given.")
    @Nullable
    String metrics;

    @Option(
            names = "--grace",
            paramLabel = "TIME",
            description = "After SIGTERM, wait this long for recorded services to exit. Default: 2s.")
    @Nullable
    String grace;

    @Option(
            names = "--deadline",
            paramLabel = "TIME",
            description = "Exit this long after SIGTERM at the latest. Default: 8s more than the grace.")
    @Nullable
    String deadline;

    @Mixin
    HelpOption help = new HelpOption();

    public DaemonCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        Daemon.Settings settings;
        try {
            settings = settings();
        } catch (IllegalArgumentException e) {
            terminal.report(e.getMessage() + "; see 'ringmark daemon --help'");
            return ExitStatus.WRONG_USAGE;
        } catch (IOException e) {
            terminal.report(PrivateFiles.describe(e));
            return e instanceof ConfigException ? ExitStatus.WRONG_USAGE : ExitStatus.FAILED;
        }
        try {
            if (check && settings.config() != null) {
                terminal.report(describe(settings.config()));
            } else {
                Daemon.run(RunDirectory.openConfigured(), settings, terminal::report);
            }
            return ExitStatus.DONE;
        } catch (IOException e) {
            terminal.report(PrivateFiles.describe(e));
            return ExitStatus.FAILED;
        }
    }

    private Daemon.Settings settings() throws IOException {
        long limitNs = deadline == null ? Long.MAX_VALUE : Durations.parseNs(deadline);
        long graceNs = grace == null ? Math.min(GRACE_NS, limitNs / 2) : Durations.parseNs(grace);
        if (check && config == null) {
            throw new IllegalArgumentException("--check needs --config");
        } else if (limitNs < MIN_DEADLINE_NS) {
            throw new IllegalArgumentException("--deadline " + deadline + " is less than 1s");
        } else if (graceNs >= limitNs) {
            throw new IllegalArgumentException(
                    "--grace " + grace + " must be less than the deadline, which includes it");
        }
        return new Daemon.Settings(
                config == null ? null : ConfigFile.read(config),
                metrics == null ? null : MetricsServer.parseAddress(metrics),
                graceNs,
                deadline == null ? graceNs + Math.min(AFTER_GRACE_NS, limitNs - graceNs) : limitNs);
    }

    private static String describe(ConfigFile file) {
        List<String> names = file.sections().stream()
                .map(section -> section.request().name())
                .toList();
        return file.path() + " is in order, "
                + (names.isEmpty() ? "with no recordings" : "with " + String.join(", ", names));
    }
}
