package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.record.ProgramRecording;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.relay.protocol.Credentials;
import dev.ringmark.relay.send.DeliveryWaiter;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "record",
        customSynopsis = {
            "ringmark record [-o DIR] [-e PATTERN]... [OPTION]... -- PROGRAM [ARG]...",
            "       ringmark record [-o DIR] [-e PATTERN]... [OPTION]... --pid PID"
        },
        sortOptions = false,
        description = {
            "Record a program that it runs, or services that are running.",
            "",
            "Every JVM that the program starts is recorded too. Input, output, signals and the exit status pass"
                    + " through. Running services are recorded until Ctrl-C, and go on afterwards. A summary follows on"
                    + " stderr.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark record -o traces -- java -cp \"$(ringmark classpath):.\" App",
            "  ringmark record -e 'shop:*' -x shop:search -- java -jar shop.jar",
            "  ringmark record --context trace-id --threshold 'db:*=5ms' -- ./start.sh",
            "  ringmark record --pid 4242 --duration 30s",
            "  ringmark record --pid 4242 --to traces.example.com:7464 --token-file token",
            "  ringmark record --service shop --label zone=a --filter 'qty > 100'",
            "  ringmark record --pid 4242 --method 'com.shop.Cart::checkout{args}' --jvm all"
        })
public final class RecordCommand extends ControlCommand {
    private final ForegroundRecorder recorder;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServiceFlags services = new ServiceFlags();

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "End the recording this long after it has begun. A program goes on running.")
    @Nullable
    String duration;

    @Mixin
    RecordingFlags flags = new RecordingFlags();

    @Mixin
    RelayOption relay = new RelayOption();

    @Mixin
    AttachConsent consent = new AttachConsent();

    @Parameters(arity = "0..*", paramLabel = "PROGRAM", description = "The command to run, with its arguments.")
    List<String> command = new ArrayList<>();

    private RecordCommand(Terminal terminal) {
        super(terminal);
        recorder = new ForegroundRecorder(terminal);
    }

    /** Option parsing stops at the program's name, so that the program's options are never taken for ours. */
    public static CommandLine commandLine(Terminal terminal) {
        return new CommandLine(new RecordCommand(terminal)).setStopAtPositional(true);
    }

    @Override
    public int run() throws IOException, InterruptedException {
        if (command.isEmpty() == services.isEmpty()) {
            throw new IllegalArgumentException(
                    command.isEmpty()
                            ? "name a program to run, or running services with --pid, --service or --label"
                            : "--pid, --service and --label select running services, so there can be no program '"
                                    + command.get(0) + "' to run");
        }
        if (!command.isEmpty() && command.get(0).matches("[0-9]+")) {
            throw new IllegalArgumentException("to record a running process, write --pid " + command.get(0));
        }
        RecordingOptions options = relay.addTo(flags.toOptions());
        long durationNs = duration == null ? Long.MAX_VALUE : ForegroundRecorder.durationNs(duration);
        LinkSettings link = relay.toLink(output);
        if (link == null) {
            return record(output.choose(), options, durationNs);
        }
        try (DeliveryWaiter delivery =
                DeliveryWaiter.begin(RunDirectory.openConfigured(), "record", link, options, terminal::report)) {
            int status = record(delivery.spool(), options, durationNs);
            return delivery.finish() || status != ExitStatus.DONE ? status : ExitStatus.FAILED;
        }
    }

    private int record(Path directory, RecordingOptions options, long durationNs)
            throws IOException, InterruptedException {
        if (!command.isEmpty()) {
            return recordProgram(directory, options, durationNs);
        }
        ServiceSelector selector = recorder.select(services, consent, options);
        return recorder.record(selector, directory, options, durationNs).complete()
                ? ExitStatus.DONE
                : ExitStatus.FAILED;
    }

    private int recordProgram(Path directory, RecordingOptions options, long durationNs)
            throws IOException, InterruptedException {
        ProcessBuilder program = new ProcessBuilder(command).inheritIO();
        Installation.restoreCallerEnvironment(program.environment());
        program.environment().remove(Credentials.TOKEN_VARIABLE);
        ProgramRecording.Result result = ProgramRecording.start(program, directory, options, terminal::report)
                .await(
                        durationNs,
                        traces -> recorder.summarize(
                                traces,
                                options,
                                "; unless a reason is given above, the program defined no event or lacks the output"
                                        + " of 'ringmark classpath' on its class path"));
        boolean failed = !result.intact() || ForegroundRecorder.probedNothing(result.traces(), options);
        return result.exitStatus() == 0 && failed ? ExitStatus.FAILED : result.exitStatus();
    }
}
