package dev.ringmark.daemon.record;

import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.services.EventQuery;
import dev.ringmark.daemon.services.Preflight;
import dev.ringmark.daemon.services.RequestResponses;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SelectionCheck;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records services that are running already, or that somebody else starts, from this process. */
public final class ServiceRecording {
    /** How often to check for refusals and dead services. A check reads a few small files of each instance. */
    private static final Duration LOOK_PERIOD = Duration.ofMillis(200);

    private final RunDirectory run;
    private final Request request;
    private final ForegroundRecording recording;
    private final Consumer<String> messages;
    private final Consumer<String> warnings;
    private final Deadline duration;
    private final Deadline waitForService;
    private final Set<InstanceDirectory> answered = new HashSet<>();
    private final Set<String> announced = new HashSet<>();
    private final Set<String> failures = new HashSet<>();
    private @Nullable Deadline waitForAnswer;
    private @Nullable EventQuery query;

    /**
     * How the recording ended.
     *
     * @param traces one for each instance that answered
     * @param complete false if there is none, a service refused or did not answer, or the consumer failed to save something
     */
    public record Result(List<Summary> traces, boolean complete) {}

    private ServiceRecording(
            RunDirectory run, Request request, long durationNs, Consumer<String> messages, Consumer<String> warnings)
            throws IOException {
        this.run = run;
        this.request = request;
        this.messages = messages;
        this.warnings = warnings;
        duration = new Deadline(durationNs);
        waitForService = new Deadline(Math.max(durationNs, RequestResponses.LIMIT.toNanos()));
        waitForService.start();
        recording = ForegroundRecording.start(run, request, messages);
    }

    /**
     * Records until the time is up, a signal comes, or the last of the processes that the selector names has ended.
     *
     * @param durationNs counted from when the first service has begun
     * @param messages told of progress and failures, on any thread
     * @param warnings told of names in the options that match nothing so far
     * @throws IllegalArgumentException if the options cannot work, before anything is changed
     */
    public static Result run(
            RunDirectory run,
            ServiceSelector selector,
            Path output,
            RecordingOptions options,
            long durationNs,
            Consumer<String> messages,
            Consumer<String> warnings)
            throws IOException {
        Request request = Request.create(ProgramRecording.NAME, Drainer.COMMAND, output, selector, options);
        Preflight.checkRoom(run, options);
        Preflight.checkServices(run, selector, options).forEach(messages);
        // A check that can only warn runs later, so that it does not delay the recording.
        boolean checkFirst = Preflight.mayRefuse(options) || options.agent().needsAgent();
        if (checkFirst) {
            Preflight.checkSelection(run, selector, options).forEach(warnings);
        }
        BooleanSupplier signalled = Signals.catchStop(messages);
        return new ServiceRecording(run, request, durationNs, messages, warnings)
                .finishAfter(signalled, !checkFirst && Preflight.namesSomething(options));
    }

    private Result finishAfter(BooleanSupplier signalled, boolean checkNames) throws IOException {
        List<Summary> traces;
        try (EventQuery names = checkNames ? EventQuery.start(run, request.selector()) : null) {
            query = names;
            drainUntil(signalled);
        } finally {
            traces = recording.stop();
        }
        boolean intact = !recording.hasFailed() && traces.stream().allMatch(Summary::intact);
        return new Result(traces, intact && !traces.isEmpty() && failures.isEmpty());
    }

    private void drainUntil(BooleanSupplier signalled) throws IOException {
        Deadline nextLook = Deadline.fromNow(LOOK_PERIOD);
        while (!signalled.getAsBoolean() && !duration.isOver()) {
            recording.poll();
            announce();
            warnAboutNames();
            if (nextLook.isOver()) {
                if (!isWorthGoingOn()) {
                    return;
                }
                nextLook.start();
            }
            Deadline.pause();
        }
        RequestResponses last = RequestResponses.to(request, run);
        reportRefusals(last);
        if (isByProcess()) {
            last.silent().stream()
                    .filter(service -> !answered.contains(service.directory()))
                    .forEach(service -> reportOnce(service.describe() + " did not answer before the end"));
        }
    }

    private boolean isByProcess() {
        return !request.selector().processes().isEmpty();
    }

    private void announce() throws IOException {
        List<RecordingFiles> begun = recording.begun();
        if (request.options().agent().needsAgent() && !duration.isStarted()) {
            if (begun.isEmpty() || awaitsAgent(begun)) {
                begun.forEach(files -> answered.add(files.directory().instance()));
                return;
            }
            SelectionCheck.afterwards(request.options(), recording.typesSoFar())
                    .all()
                    .forEach(warnings);
        }
        for (RecordingFiles files : begun) {
            answered.add(files.directory().instance());
            // Once per process, though its agent is a second instance.
            if (announced.add(files.info().origin().host() + RunningService.describe(files.info()))) {
                messages.accept("recording " + RunningService.describe(files.info()));
            }
        }
        if (!duration.isStarted() && !(begun.isEmpty() && recording.summaries().isEmpty())) {
            duration.start();
        }
    }

    /** Whether an agent is still installing its probes. The requested duration counts only once they are in. */
    private boolean awaitsAgent(List<RecordingFiles> begun) throws IOException {
        RequestResponses responses = RequestResponses.to(request, run);
        return responses.lacksAgent(request)
                || (!isOverdue(responses)
                        && (!responses.silent().isEmpty()
                                || responses.recording().size() > begun.size()));
    }

    /** The wait begins with the first call, when there is a service to wait for. */
    private boolean isOverdue(RequestResponses responses) {
        if (waitForAnswer == null) {
            waitForAnswer = Deadline.fromNow(responses.limitFor(request));
        }
        return waitForAnswer.isOver();
    }

    private void warnAboutNames() throws IOException {
        if (query != null && query.poll()) {
            Preflight.judge(request.options(), query.answers()).warnings().forEach(warnings);
            query.close();
            query = null;
        }
    }

    private boolean isWorthGoingOn() throws IOException {
        RequestResponses responses = RequestResponses.to(request, run);
        reportRefusals(responses);
        if (responses.lacksAgent(request) && (isByProcess() || !duration.isStarted())) {
            return false;
        } else if (recording.running() > 0) {
            return true;
        } else if (responses.isEmpty() && isByProcess()) {
            messages.accept(
                    request.selector().processes().size() == 1 ? "the process has ended" : "the processes have ended");
            return false;
        } else if (duration.isStarted()) {
            return true;
        } else if (responses.isEmpty()) {
            return !waitForService.isOver();
        } else if (isOverdue(responses)) {
            responses.timeoutMessages().forEach(messages);
            return false;
        }
        return !responses.silent().isEmpty() || (!responses.recording().isEmpty() && !recording.hasFailed());
    }

    private void reportRefusals(RequestResponses responses) {
        responses.refusals().forEach(this::reportOnce);
    }

    private void reportOnce(String failure) {
        if (failures.add(failure)) {
            messages.accept(failure);
        }
    }
}
