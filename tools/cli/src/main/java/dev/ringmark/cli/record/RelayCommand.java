package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.record.Signals;
import dev.ringmark.relay.protocol.Address;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.relay.receive.Relay;
import dev.ringmark.relay.receive.RelaySettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "relay",
        customSynopsis = "ringmark relay --listen [HOST:]PORT -o DIR [OPTION]...",
        sortOptions = false,
        description = {
            "Receive the traces that other hosts send with --to.",
            "",
            "It runs in the foreground, and writes ordinary traces to DIR/HOST/RECORDING. Beyond loopback it needs"
                    + " TLS, and a token or client certificates. After SIGTERM, or a crash, senders resume when a"
                    + " relay is started there again.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark relay --listen 7464 -o fleet",
            "  ringmark relay --listen 0.0.0.0:7464 -o fleet --tls-cert relay.pem \\",
            "      --token-file token --max-size 50g --max-age 7d"
        })
public final class RelayCommand extends ControlCommand {
    private static final int MOST_CONNECTIONS = 10_000;

    @Option(
            names = "--listen",
            required = true,
            paramLabel = "[HOST:]PORT",
            description = "The address to listen on; loopback unless HOST is given.")
    String listen = "";

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "DIR",
            description = "Add the traces to DIR.")
    Path output = Path.of("");

    @Mixin
    CredentialFlags credentials = new CredentialFlags();

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description =
                    "Delete the oldest chunks and snapshots to stay within this total for each host and token. Default: "
                            + RelaySettings.DEFAULT_MAX_SIZE + ".")
    String maxSize = RelaySettings.DEFAULT_MAX_SIZE;

    @Option(names = "--max-age", paramLabel = "TIME", description = "Delete chunks and snapshots at this age.")
    @Nullable
    String maxAge;

    @Option(names = "--min-free", paramLabel = "SIZE", description = RecordingFlags.MIN_FREE_HELP)
    @Nullable
    String minFree;

    @Option(names = "--compress", description = "Compress the files with zstd.")
    boolean compress;

    @Option(names = "--rotate-size", paramLabel = "SIZE", description = "Start a new chunk at this size.")
    @Nullable
    String rotateSize;

    @Option(names = "--rotate-every", paramLabel = "TIME", description = "Start a new chunk this often.")
    @Nullable
    String rotateEvery;

    @Option(
            names = "--max-connections",
            paramLabel = "COUNT",
            description = "How many recordings may send at once. Default: " + RelaySettings.DEFAULT_CONNECTIONS + ".")
    int maxConnections = RelaySettings.DEFAULT_CONNECTIONS;

    public RelayCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    @SuppressWarnings("try")
    public // It runs until it is closed.
    int run() throws IOException, InterruptedException {
        if (maxConnections < 1 || maxConnections > MOST_CONNECTIONS) {
            throw new IllegalArgumentException(
                    "--max-connections: " + maxConnections + " is not between 1 and " + MOST_CONNECTIONS);
        }
        RecordingFlags limits = new RecordingFlags();
        limits.maxSize = maxSize;
        limits.maxAge = maxAge;
        limits.minFree = minFree;
        limits.rotateSize = rotateSize;
        limits.rotateEvery = rotateEvery;
        RelaySettings settings = new RelaySettings(
                Address.parse(listen, FrameChannel.EXAMPLE_PORT),
                output.toAbsolutePath().normalize(),
                credentials.toCredentials(),
                (compress ? RelayOption.compressing(limits.toOptions()) : limits.toOptions()).storage(),
                maxConnections,
                RelaySettings.DEFAULT_PATIENCE,
                InstantSource.system());
        CountDownLatch stop = new CountDownLatch(1);
        Signals.handle(List.of("TERM", "INT"), signal -> stop.countDown(), terminal::report);
        Signals.handle(
                List.of("HUP"),
                signal -> terminal.report(
                        "SIGHUP changes nothing: renewed certificates and tokens are taken up without it"),
                terminal::report);
        try (Relay _relay = Relay.start(settings, terminal::report)) {
            stop.await();
        }
        terminal.report("relay stopped");
        return ExitStatus.DONE;
    }
}
