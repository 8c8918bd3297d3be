package dev.ringmark.daemon.record;

import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.services.Preflight;
import dev.ringmark.daemon.services.RequestResponses;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A recording that exists only to be read while it is written. It is drained to a scratch directory of bounded size by
 * a thread of its own, so that a slow reader delays neither the services nor the end of the recording.
 */
public final class ScratchRecording implements AutoCloseable {
    /** A third of a second's worth at ten million events a second. */
    private static final long MAX_BYTES = 64 << 20;

    private static final long MIN_BYTES = 1 << 20;

    /** The rest of the run directory is for rings. */
    private static final int SHARE_OF_FREE_SPACE = 4;

    private static final Duration SERVICE_CHECK_PERIOD = Duration.ofMillis(250);

    private final RunDirectory run;
    private final ScratchDirectory scratch;
    private final Consumer<String> problems;
    private final Set<String> refusals = new HashSet<>();
    private @Nullable Thread thread;
    private volatile boolean stopping;
    private volatile boolean finished;
    private volatile boolean failed;
    private volatile List<Summary> summaries = List.of();

    private ScratchRecording(RunDirectory run, Consumer<String> problems) throws IOException {
        this.run = run;
        this.problems = problems;
        scratch = ScratchDirectory.create(run);
    }

    /**
     * Makes the empty directory, and removes those that killed commands have left.
     *
     * @param problems told on any thread
     */
    public static ScratchRecording prepare(RunDirectory run, Consumer<String> problems) throws IOException {
        ScratchDirectory.removeAbandoned(run);
        return new ScratchRecording(run, problems);
    }

    public Path directory() {
        return scratch.path();
    }

    /** Records until it is stopped, that time has passed, or the processes that the selector names have ended. */
    public synchronized void start(String name, ServiceSelector selector, RecordingOptions options, long durationNs)
            throws IOException {
        List<String> notes = new ArrayList<>(Preflight.checkServices(run, selector, options));
        if (selector.equals(ServiceSelector.ALL)
                && RunningServices.in(run).live().isEmpty()) {
            notes.add("no service is running in " + run.path() + "; waiting for one");
        }
        RecordingOptions bounded = options.with(OptionKey.MAX_SIZE, Long.toString(sizeLimit()));
        ForegroundRecording recording = ForegroundRecording.start(
                run, Request.create(name, Drainer.COMMAND, directory(), selector, bounded), problems);
        thread = new Thread(() -> maintain(recording, durationNs), "ringmark-" + name);
        thread.start();
        notes.forEach(problems);
    }

    /** Returns at once. */
    public void stop() {
        stopping = true;
    }

    /** Whether the recording has ended and all its events are in the directory. */
    public boolean isFinished() {
        return finished;
    }

    /** Whether an instance refused, or its trace could not be written. That has been reported. */
    public boolean hasFailed() {
        return failed;
    }

    /** Available once it is finished. They count the events of deleted chunks too. */
    public List<Summary> summaries() {
        return summaries;
    }

    /** Stops, and waits until the services have stopped recording. */
    public synchronized void finish() {
        stop();
        try {
            if (thread != null) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Finishes, and deletes the directory. */
    @Override
    public synchronized void close() throws IOException {
        finish();
        scratch.close();
    }

    private long sizeLimit() {
        // A file system without a size limit reports a size of zero.
        File disk = directory().toFile();
        long share = disk.getTotalSpace() == 0 ? MAX_BYTES : disk.getUsableSpace() / SHARE_OF_FREE_SPACE;
        return Math.max(MIN_BYTES, Math.min(MAX_BYTES, share));
    }

    private void maintain(ForegroundRecording recording, long durationNs) {
        try {
            try {
                pollUntilOver(recording, durationNs);
            } finally {
                summaries = recording.stop();
            }
            failed = recording.hasFailed()
                    || !refusals.isEmpty()
                    || !summaries.stream().allMatch(Summary::intact);
        } catch (IOException | RuntimeException e) {
            problems.accept("the recording failed: " + PrivateFiles.describe(e));
            failed = true;
        } finally {
            finished = true;
        }
    }

    private void pollUntilOver(ForegroundRecording recording, long durationNs) throws IOException {
        long startNs = System.nanoTime();
        long checkedNs = startNs;
        while (!stopping && System.nanoTime() - startNs < durationNs) {
            recording.poll();
            if (System.nanoTime() - checkedNs >= SERVICE_CHECK_PERIOD.toNanos()) {
                checkedNs = System.nanoTime();
                if (!mayGetMore(recording.request())) {
                    return;
                }
            }
            LockSupport.parkNanos(ForegroundRecording.POLL_PERIOD.toNanos());
        }
    }

    private boolean mayGetMore(Request request) throws IOException {
        RequestResponses responses = RequestResponses.to(request, run);
        responses.refusals().stream().filter(refusals::add).forEach(problems);
        return request.selector().processes().isEmpty()
                || (!responses.lacksAgent(request)
                        && !(responses.recording().isEmpty()
                                && responses.silent().isEmpty()));
    }
}
