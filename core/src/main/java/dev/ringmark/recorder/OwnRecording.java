package dev.ringmark.recorder;

import dev.ringmark.consumer.Summary;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A recording that threads of this process drain. */
public final class OwnRecording {
    private final Path directory;
    private final Reports reports;

    /** Null once used, so that whoever keeps this object does not keep the rings mapped. */
    private @Nullable Supplier<Summary> finish;

    private @Nullable Summary summary;

    OwnRecording(Path directory, Reports reports, Supplier<Summary> finish) {
        this.directory = directory;
        this.reports = reports;
        this.finish = finish;
    }

    public Path directory() {
        return directory;
    }

    /** Finishes the trace, or waits for the thread that is doing so. */
    public Summary stop() {
        Summary result = finishOnce();
        reports.print();
        return result;
    }

    private synchronized Summary finishOnce() {
        if (finish != null) {
            Supplier<Summary> once = finish;
            finish = null;
            summary = PendingInterrupt.setAsideFor(once::get);
        }
        return Objects.requireNonNull(summary, "an earlier attempt to stop this recording failed");
    }
}
