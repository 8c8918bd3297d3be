package dev.ringmark.daemon;

import dev.ringmark.consumer.DrainThreads;
import dev.ringmark.consumer.OutputDirectory;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.TraceWriter;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.Liveness;
import dev.ringmark.rundir.Platform;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingOptions;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A request in the run directory, and the traces of all instances that answer it. For one thread. */
final class RequestedRecording {
    /** The default rings hold ten times what a writer at full speed fills in this time. */
    static final Duration POLL_PERIOD = Duration.ofMillis(10);

    /** A service notices within a tenth of a second that it should stop, unless it is suspended. */
    private static final Duration STOP_WAIT = Duration.ofSeconds(3);

    private final RunDirectory run;
    private final String name = "record-" + Platform.randomId();
    private final Path output;
    private final Consumer<String> problems;
    private final DrainThreads threads;
    private final Set<InstanceDirectory> seen = new HashSet<>();
    private final Map<InstanceDirectory, Drained> draining = new LinkedHashMap<>();
    private final List<Summary> summaries = new ArrayList<>();
    private boolean failed;

    private record Drained(RecordingFiles files, TraceWriter writer, Liveness liveness) {}

    private RequestedRecording(RunDirectory run, Path output, Consumer<String> problems) {
        this.run = run;
        this.output = output;
        this.problems = problems;
        threads = DrainThreads.start(problems);
    }

    static RequestedRecording start(RunDirectory run, Path output, RecordingOptions options, Consumer<String> problems)
            throws IOException {
        OutputDirectory.prepare(output);
        ConsumerRehearsal.run(run);
        RequestedRecording recording = new RequestedRecording(run, output, problems);
        run.putRequest(recording.name, options);
        return recording;
    }

    String name() {
        return name;
    }

    /** Whether an instance answered whose trace could not be started or finished. */
    boolean hasFailed() {
        return failed;
    }

    /** Starts traces for new instances, and finishes those of instances that have stopped or died. */
    void poll() {
        try {
            for (InstanceDirectory instance : run.instances()) {
                if (!seen.contains(instance) && instance.hasRecording(name)) {
                    seen.add(instance);
                    startTrace(instance);
                }
            }
            for (InstanceDirectory instance : List.copyOf(draining.keySet())) {
                finishIfEnded(instance);
            }
        } catch (IOException e) {
            if (!failed) {
                fail("cannot read " + run.path() + ": " + PrivateFiles.describe(e));
            }
        }
    }

    /** Withdraws the request, stops the instances that still run, and finishes every trace. */
    List<Summary> stop() throws IOException {
        try (threads) {
            run.removeRequest(name);
            long deadlineNs = System.nanoTime() + STOP_WAIT.toNanos();
            for (poll(); !draining.isEmpty() && System.nanoTime() - deadlineNs < 0; poll()) {
                draining.values().forEach(drained -> drained.files().rings().requestStop());
                LockSupport.parkNanos(POLL_PERIOD.toNanos());
            }
            for (Map.Entry<InstanceDirectory, Drained> unanswering : draining.entrySet()) {
                RecordingFiles files = unanswering.getValue().files();
                problems.accept("process " + files.info().origin().pid()
                        + " did not stop recording in time; its trace ends here");
                files.rings().abandon();
                finish(unanswering.getKey(), unanswering.getValue());
            }
            return List.copyOf(summaries);
        }
    }

    private void startTrace(InstanceDirectory instance) {
        try {
            RecordingFiles files = instance.openRecording(name);
            Liveness liveness = instance.watch();
            try {
                TraceWriter writer = TraceWriter.create(files, output, problems);
                threads.add(writer);
                draining.put(instance, new Drained(files, writer, liveness));
            } catch (IOException e) {
                liveness.close();
                throw e;
            }
        } catch (IOException e) {
            fail("cannot record a process, whose rings stay in " + instance.path() + ": " + PrivateFiles.describe(e));
        }
    }

    private void finishIfEnded(InstanceDirectory instance) throws IOException {
        Drained drained = draining.get(instance);
        if (drained != null
                && (drained.files().rings().isClosed() || !drained.liveness().isAlive())) {
            draining.remove(instance);
            finish(instance, drained);
        }
    }

    private void finish(InstanceDirectory instance, Drained drained) throws IOException {
        try (Liveness liveness = drained.liveness()) {
            summaries.add(threads.finish(drained.writer()));
            if (!liveness.isAlive()) {
                instance.removeIfDrained();
            }
        }
    }

    private void fail(String message) {
        failed = true;
        problems.accept(message);
    }
}
