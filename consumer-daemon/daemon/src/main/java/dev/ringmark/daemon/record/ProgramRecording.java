package dev.ringmark.daemon.record;

import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.agent.AgentJar;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs a program and records every JVM that it starts, itself included, from this process. */
public final class ProgramRecording {
    /** What the recordings of {@code ringmark record} are called. */
    public static final String NAME = "record";

    private final ForegroundRecording recording;
    private final Process process;

    /**
     * How the program and its recording ended.
     *
     * @param exitStatus the program's; 128 plus the signal's number if one ended it
     * @param traces one for each instance that answered
     * @param intact false if the consumer failed to save something, beyond the losses that writers count
     */
    public record Result(int exitStatus, List<Summary> traces, boolean intact) {}

    private ProgramRecording(ForegroundRecording recording, Process process) {
        this.recording = recording;
        this.process = process;
    }

    /**
     * Starts the program, and from then on passes it the signals that this process gets.
     *
     * @param program its environment gains the run directory and the name of the recording, and a {@code java}
     *     command the option that allows the native library; it gains the agent if the options need that
     * @param problems told of failures while the program runs, on any thread
     */
    public static ProgramRecording start(
            ProcessBuilder program, Path output, RecordingOptions options, Consumer<String> problems)
            throws IOException {
        RunDirectory run = RunDirectory.openConfigured();
        Request request = Request.create(NAME, Drainer.COMMAND, output, ServiceSelector.LAUNCHED, options);
        ProgramSearch.resolveAsAShellWould(program);
        if (options.agent().needsAgent()) {
            AgentJar.addTo(program, problems);
        }
        SignalForwarder signals = SignalForwarder.install(problems);
        ForegroundRecording recording = ForegroundRecording.start(run, request, problems);
        program.environment().put(RunDirectory.DIR_VARIABLE, run.path().toString());
        program.environment().put(RunDirectory.TOKEN_VARIABLE, request.id());
        NativeAccess.grant(program);
        try {
            Process process = program.start();
            signals.forwardTo(process);
            return new ProgramRecording(recording, process);
        } catch (IOException e) {
            recording.stop();
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new IOException("cannot run " + program.command().get(0) + ": " + cause.getMessage(), e);
        }
    }

    public Process process() {
        return process;
    }

    /** Drains until the program has ended, then finishes the traces. Call it at once, or the rings fill up. */
    public Result await() throws IOException, InterruptedException {
        return await(Long.MAX_VALUE, traces -> {});
    }

    /**
     * The same, but the recording ends that long after the first instance has begun, if the program is still running.
     *
     * @param finished given the traces as soon as the recording has ended
     */
    public Result await(long durationNs, Consumer<List<Summary>> finished) throws IOException, InterruptedException {
        Deadline countdown = new Deadline(durationNs);
        while (!countdown.isOver()
                && !process.waitFor(ForegroundRecording.POLL_PERIOD.toNanos(), TimeUnit.NANOSECONDS)) {
            recording.poll();
            if (!countdown.isStarted() && !recording.begun().isEmpty()) {
                countdown.start();
            }
        }
        List<Summary> traces;
        try {
            traces = recording.stop();
            finished.accept(traces);
        } finally {
            process.waitFor();
        }
        boolean intact = !recording.hasFailed() && traces.stream().allMatch(Summary::intact);
        return new Result(process.exitValue(), traces, intact);
    }
}
