package dev.ringmark.daemon.record;

import dev.ringmark.consumer.Consumers;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.daemon.agent.AgentAttacher;
import dev.ringmark.daemon.agent.AgentNotes;
import dev.ringmark.daemon.kernel.KernelAccess;
import dev.ringmark.daemon.services.HeartbeatWatch;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.daemon.view.ProcessView;
import dev.ringmark.os.FileLocks;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A recording that this process owns and consumes, with the traces of all instances that answer its request. Not
 * thread-safe.
 */
public final class ForegroundRecording {
    /** The default rings hold ten times what a writer at full speed fills in this time. */
    public static final Duration POLL_PERIOD = Duration.ofMillis(10);

    /** A service notices within a tick that it should stop, unless it is suspended. */
    private static final Duration STOP_WAIT = Duration.ofSeconds(3);

    /** The agent first restores the service's code, and collects JFR's last events. */
    public static final Duration AGENT_STOP_WAIT = Duration.ofSeconds(20);

    private final RunDirectory run;
    private final Request request;
    private final FileLocks.Held owner;
    private final Consumers consumers;
    private final RingCollector collector;
    private final AgentNotes notes;
    private final List<Summary> summaries = new ArrayList<>();
    private final Queue<Path> triggered = new ConcurrentLinkedQueue<>();
    private final SudoOwner sudoOwner;

    private ForegroundRecording(RunDirectory run, Request request, Consumer<String> problems) throws IOException {
        this.run = run;
        this.request = request;
        sudoOwner = new SudoOwner(request.output(), problems);
        OutputDirectory.prepare(request.output());
        consumers = new Consumers(problems, snapshot -> {
            triggered.add(snapshot.directory());
            problems.accept("triggered: " + snapshot.describe());
        });
        notes = new AgentNotes(problems);
        collector = new RingCollector(
                run,
                consumers,
                recording -> recording.id().equals(request.id()) ? request.output() : null,
                problems,
                summaries::add);
        owner = run.requests().putOwned(request);
    }

    /**
     * Makes the request, which is for {@link Drainer#COMMAND}. Call {@link #poll} from then on, or the rings fill up.
     *
     * @param problems told of failures, and of the snapshots that triggers cause, on any thread
     */
    public static ForegroundRecording start(RunDirectory run, Request request, Consumer<String> problems)
            throws IOException {
        KernelAccess.check(request.options().kernel(), request.selector());
        AgentAttacher.attachFor(request, run, problems);
        boolean awaitsItsServices = request.selector().launchedOnly()
                || RunningServices.in(run).selectedBy(request.selector()).isEmpty();
        ForegroundRecording recording = new ForegroundRecording(run, request, problems);
        if (!request.options().storage().whenFull().overwrite()) {
            // For a service that is already running, a warm-up would only delay the real drain.
            if (awaitsItsServices && !ProcessView.isForeign(run.path())) {
                ConsumerWarmUp.run(run);
            }
            recording.consumers.prepare();
        }
        return recording;
    }

    public Request request() {
        return request;
    }

    /** The instances that are recording now. */
    public int running() {
        return collector.attached().size();
    }

    /** The rings of the instances that are recording now, and have switched their events on. */
    List<RecordingFiles> begun() {
        return collector.attached().stream()
                .filter(consumer -> !consumer.isBroken())
                .map(Consumers.Attached::files)
                .filter(HeartbeatWatch::hasBegun)
                .toList();
    }

    /** The traces that are finished so far. */
    public List<Summary> summaries() {
        return List.copyOf(summaries);
    }

    /** Whether the trace of any instance that answered could not be started or finished. */
    public boolean hasFailed() {
        return collector.hasFailed();
    }

    /** Starts traces for new instances, and finishes those of instances that have stopped or died. */
    public void poll() {
        collector.attachIfChanged();
        collector.finishEnded();
        if (request.options().agent().needsAgent()) {
            begun().forEach(files -> notes.follow(files, !request.selector().launchedOnly()));
        }
    }

    /** What the instances that have begun have declared, if the recording has agents. */
    List<KnownTypes> typesSoFar() {
        return notes.types();
    }

    /** Withdraws the request, waits for the instances that still run to stop, and finishes every trace. */
    public List<Summary> stop() throws IOException {
        try (owner) {
            run.requests().withdraw(request.id());
            Duration wait = request.options().agent().needsAgent() ? AGENT_STOP_WAIT : STOP_WAIT;
            long deadlineNs = System.nanoTime() + wait.toNanos();
            collector.takeUp();
            for (poll(); running() > 0 && System.nanoTime() - deadlineNs < 0; poll()) {
                collector
                        .attached()
                        .forEach(consumer -> consumer.files().rings().requestStop());
                LockSupport.parkNanos(POLL_PERIOD.toNanos());
            }
            collector.abandonAll();
            run.requests().remove(request.id());
            run.sweep();
            notes.finish(summaries);
            // A spool, and the scratch traces of tail and top, are this process's to delete.
            if (request.name().equals(ProgramRecording.NAME) && !Spool.isSpool(request.output())) {
                sudoOwner.handOver(
                        Stream.concat(triggered.stream(), summaries.stream().map(Summary::directory))
                                .toList());
            }
            return summaries();
        } finally {
            consumers.retireIfIdle();
        }
    }
}
