package dev.ringmark.recorder.control;

import dev.ringmark.consumer.Consumers;
import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.consumer.Summary;
import dev.ringmark.recorder.host.PendingInterrupt;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.SharedRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A recording that threads of this process consume. */
public final class InProcessRecording {
    private static final long ROTATION_WAIT_NS = TimeUnit.SECONDS.toNanos(10);
    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Path directory;
    private final StderrMessages messages;

    /** Cleared at the end, like {@code finish}, so that a reference to this object does not keep the rings mapped. */
    private volatile Consumers.@Nullable Attached consumer;

    private @Nullable Supplier<Summary> finish;
    private @Nullable Summary summary;

    InProcessRecording(Consumers.Attached consumer, StderrMessages messages, Supplier<Summary> finish) {
        this.consumer = consumer;
        this.messages = messages;
        this.finish = finish;
        directory = consumer.directory();
    }

    public Path directory() {
        return directory;
    }

    /** Throws {@link IllegalStateException} unless it is a running flight recorder. */
    public FlightRecorder flightRecorder() {
        FlightRecorder recorder = running().flightRecorder();
        if (recorder == null) {
            throw new IllegalStateException("only a recording that overwrites has snapshots");
        }
        return recorder;
    }

    /** Starts a new chunk, and waits until that is done. Throws {@link IllegalStateException} if it has no chunks. */
    public void rotate() throws IOException, InterruptedException {
        if (running().flightRecorder() != null) {
            throw new IllegalStateException("a recording that overwrites has snapshots, and no chunks to rotate");
        }
        RingFile rings = running().files().rings();
        SharedRequest rotations = rings.rotations();
        long request = rotations.request();
        long startNs = System.nanoTime();
        while (!rotations.isServed(request) && consumer != null) {
            if (rings.hasRotationFailed(request) || System.nanoTime() - startNs > ROTATION_WAIT_NS) {
                throw new IOException("no new chunk was started in " + directory + "; see standard error");
            }
            TimeUnit.NANOSECONDS.sleep(POLL_NS);
        }
    }

    /** Finishes the trace, or waits for the thread that is doing so. */
    public Summary stop() {
        Summary result = finishOnce();
        messages.print();
        return result;
    }

    private Consumers.Attached running() {
        Consumers.Attached attached = consumer;
        if (attached == null) {
            throw new IllegalStateException("the recording has ended");
        }
        return attached;
    }

    private synchronized Summary finishOnce() {
        if (finish != null) {
            Supplier<Summary> once = finish;
            finish = null;
            try {
                summary = PendingInterrupt.runWithFlagCleared(once::get);
            } finally {
                consumer = null;
            }
        }
        return Objects.requireNonNull(summary, "an earlier attempt to stop this recording failed");
    }
}
