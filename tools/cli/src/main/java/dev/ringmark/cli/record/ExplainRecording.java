package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.kernel.KernelAccess;
import dev.ringmark.daemon.record.ServiceRecording;
import dev.ringmark.daemon.record.Signals;
import dev.ringmark.format.Durations;
import dev.ringmark.options.KernelSource;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The recording that {@code explain} makes when it has no directory to read, with its options. */
public final class ExplainRecording {
    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "How long to record. Ctrl-C ends it early. Default: 30s.")
    String duration = "30s";

    @Mixin
    OutputOption output = new OutputOption();

    @Option(
            names = {"-m", "--method"},
            paramLabel = "SELECTOR",
            description = "Also record each call of matching methods, as in 'com.shop.Cart::*'.")
    List<String> methods = new ArrayList<>();

    @Option(names = "--propagate", description = "Add a traceparent header to outgoing calls that have none.")
    boolean propagates;

    @Mixin
    AttachConsent consent = new AttachConsent();

    /** Throws {@link IllegalArgumentException} for a wrong option, before any process is touched. */
    public ServiceRecording.Result record(List<String> pids, Terminal terminal) throws IOException {
        RecordingFlags flags = new RecordingFlags();
        flags.autoKinds = List.of("all");
        flags.jvmKinds = List.of("all");
        flags.methods = methods;
        flags.propagates = propagates;
        RecordingOptions options = flags.toOptions();
        long durationNs = ForegroundRecorder.durationNs(duration);
        ServiceFlags services = new ServiceFlags();
        services.pids = pids;

        ForegroundRecorder recorder = new ForegroundRecorder(terminal);
        ServiceSelector selector = recorder.select(services, consent, options);
        options = withKernelEvents(options, selector, terminal);
        Path directory = output.choose();
        terminal.report("the explanation follows " + Durations.exact(durationNs) + " of recording into " + directory
                + "; Ctrl-C ends that early");
        ServiceRecording.Result result = recorder.record(selector, directory, options, durationNs);
        // The recording's handlers would keep Ctrl-C from ending the reading.
        Signals.handle(List.of("INT", "TERM", "HUP"), signal -> System.exit(ExitStatus.FAILED), terminal::report);
        return result;
    }

    /** Adds the best source that the kernel allows, and says in one line if that is not the context switches. */
    private static RecordingOptions withKernelEvents(
            RecordingOptions options, ServiceSelector selector, Terminal terminal) {
        String refusal = refusalOf(KernelSource.SCHED, selector);
        if (refusal == null) {
            return options.with(OptionKey.KERNEL, KernelSource.SCHED.label());
        }
        boolean fallsBack = refusalOf(KernelSource.RUN_QUEUE, selector) == null;
        terminal.report("going on without context switches"
                + (fallsBack ? ", with the waits for a CPU from /proc: " : ": ") + refusal);
        return fallsBack ? options.with(OptionKey.KERNEL, KernelSource.RUN_QUEUE.label()) : options;
    }

    private static @Nullable String refusalOf(KernelSource source, ServiceSelector selector) {
        try {
            KernelAccess.check(source, selector);
            return null;
        } catch (IOException e) {
            return PrivateFiles.describe(e);
        }
    }
}
