package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.record.ServiceRecording;
import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.format.Durations;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SelectionCheck;
import dev.ringmark.rundir.ServiceNote;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records running services for {@code record} and {@code explain}, and tells the user what came of a recording. */
final class ForegroundRecorder {
    private final Terminal terminal;
    private final Set<String> said = new HashSet<>();
    private @Nullable RunDirectory selectedIn;

    ForegroundRecorder(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Parses the value of {@code --duration}. */
    static long durationNs(String duration) {
        try {
            long durationNs = Durations.parseNs(duration);
            if (durationNs == 0) {
                throw new IllegalArgumentException("it must be more than 0");
            }
            return durationNs;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--duration: " + e.getMessage(), e);
        }
    }

    /** Finds the services, and throws if the user does not want to attach to them. */
    ServiceSelector select(ServiceFlags services, AttachConsent consent, RecordingOptions options) throws IOException {
        RunDirectory run = services.runDirectory(options);
        selectedIn = run;
        ServiceSelector selector = services.resolve(run, options);
        consent.obtain(run, selector, options, terminal);
        return selector;
    }

    ServiceRecording.Result record(ServiceSelector selector, Path directory, RecordingOptions options, long durationNs)
            throws IOException {
        ServiceRecording.Result result = ServiceRecording.run(
                Objects.requireNonNull(selectedIn, "select comes first"),
                selector,
                directory,
                options,
                durationNs,
                terminal::report,
                this::warnOnce);
        summarize(result.traces(), options, "");
        return new ServiceRecording.Result(
                result.traces(), result.complete() && !probedNothing(result.traces(), options));
    }

    /** Whether methods were all that was asked for, and no selector matched one. */
    static boolean probedNothing(List<Summary> traces, RecordingOptions options) {
        List<String> selectors =
                options.agent().methods().stream().map(MethodSelector::text).toList();
        return !selectors.isEmpty()
                && options.agent().jvm().kinds().isEmpty()
                && options.agent().auto().isEmpty()
                && !options.events().names().hasInclusion()
                && traces.stream()
                        .flatMap(trace -> trace.types().notes().stream())
                        .noneMatch(note -> note.kind() == ServiceNote.Kind.SETTLED && selectors.contains(note.topic()));
    }

    void summarize(List<Summary> traces, RecordingOptions options, String adviceIfNone) {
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
