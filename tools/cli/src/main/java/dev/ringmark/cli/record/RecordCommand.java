package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.record.ProgramRecording;
import dev.ringmark.daemon.record.ServiceRecording;
import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.format.Durations;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.relay.protocol.Credentials;
import dev.ringmark.relay.send.DeliveryWaiter;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SelectionCheck;
import dev.ringmark.rundir.ServiceNote;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
    private final Set<String> said = new HashSet<>();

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
        RecordingOptions options = flags.toOptions();
        long durationNs = durationNs();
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
        return command.isEmpty()
                ? recordServices(directory, options, durationNs)
                : recordProgram(directory, options, durationNs);
    }

    private long durationNs() {
        try {
            long durationNs = duration == null ? Long.MAX_VALUE : Durations.parseNs(duration);
            if (durationNs == 0) {
                throw new IllegalArgumentException("it must be more than 0; leave it out to record until the end");
            }
            return durationNs;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--duration: " + e.getMessage(), e);
        }
    }

    private int recordProgram(Path directory, RecordingOptions options, long durationNs)
            throws IOException, InterruptedException {
        ProcessBuilder program = new ProcessBuilder(command).inheritIO();
        Installation.restoreCallerEnvironment(program.environment());
        program.environment().remove(Credentials.TOKEN_VARIABLE);
        ProgramRecording.Result result = ProgramRecording.start(program, directory, options, terminal::report)
                .await(
                        durationNs,
                        traces -> summarize(
                                traces,
                                options,
                                "; unless a reason is given above, the program defined no event or lacks the output"
                                        + " of 'ringmark classpath' on its class path"));
        boolean failed = !result.intact() || probedNothing(result.traces(), options);
        return result.exitStatus() == 0 && failed ? ExitStatus.FAILED : result.exitStatus();
    }

    private int recordServices(Path directory, RecordingOptions options, long durationNs) throws IOException {
        RunDirectory run = RunDirectory.openConfigured();
        ServiceSelector selector = services.resolve(run, options);
        consent.obtain(run, selector, options, terminal);
        ServiceRecording.Result result =
                ServiceRecording.run(run, selector, directory, options, durationNs, terminal::report, this::warnOnce);
        summarize(result.traces(), options, "");
        return result.complete() && !probedNothing(result.traces(), options) ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    /** Whether methods were all that was asked for, and no selector matched one. */
    private static boolean probedNothing(List<Summary> traces, RecordingOptions options) {
        List<String> selectors =
                options.agent().methods().stream().map(MethodSelector::text).toList();
        return !selectors.isEmpty()
                && options.agent().jvm().kinds().isEmpty()
                && !options.events().names().hasInclusion()
                && traces.stream()
                        .flatMap(trace -> trace.types().notes().stream())
                        .noneMatch(note -> note.kind() == ServiceNote.Kind.SETTLED && selectors.contains(note.topic()));
    }

    private void summarize(List<Summary> traces, RecordingOptions options, String adviceIfNone) {
        if (traces.isEmpty()) {
            terminal.report("nothing was recorded" + adviceIfNone);
            return;
        }
        SelectionCheck.afterwards(options, traces.stream().map(Summary::types).toList())
                .all()
                .forEach(this::warnOnce);
        for (Summary trace : traces) {
            terminal.report(trace.describe());
        }
    }

    /** Ignores the suggested nearest names when comparing warnings, since they may change during the recording. */
    private void warnOnce(String warning) {
        if (said.add(warning.replaceFirst("; nearest: .*", ""))) {
            terminal.report(warning);
        }
    }
}
