package dev.ringmark.daemon.recover;

import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.consumer.output.TraceDirectoryView;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Recovers one recording that nothing writes to any more. */
final class RingRecovery {
    private static final List<String> FILES = List.of("info", "catalog", "rings");

    private static final long CLAIM_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final RecordingDirectory original;
    private final RecordingInfo info;
    private final @Nullable Path output;
    private final Recoverer.Listener listener;

    /** With no output, the trace is finished in place. */
    RingRecovery(RecordingDirectory original, RecordingInfo info, @Nullable Path output, Recoverer.Listener listener) {
        this.original = original;
        this.info = info;
        this.output = output;
        this.listener = listener;
    }

    /** Drains the rings and removes them. Returns null if there was nothing to write, after reporting why. */
    @Nullable
    Summary consume() throws IOException {
        return finish(original.open());
    }

    /**
     * Works on a copy in the output directory, since draining changes the rings. A copy left by an interrupted attempt
     * is reused, since only it records what was written.
     */
    @Nullable
    Summary leaveUntouched() throws IOException {
        if (output == null && !Platform.isOwnedByThisUser(original.path())) {
            throw new IOException("its files belong to another user, so name an output directory with -o");
        } else if (output == null && !Files.isDirectory(info.output())) {
            throw unreachable();
        }
        Path target = output == null ? info.output() : output;
        OutputDirectory.prepare(target);
        RecordingDirectory copy = new RecordingDirectory(target.resolve(".recovering-" + info.traceId()));
        if (!copy.exists()) {
            copyTo(copy.path());
        }
        boolean begun = false;
        try {
            RecordingFiles files = copy.open();
            checkReachable(files);
            begun = true;
            return finish(files);
        } finally {
            if (!begun) {
                copy.delete();
            }
        }
    }

    private @Nullable Summary finish(RecordingFiles files) throws IOException {
        checkReachable(files);
        Path trace = traceIn(output == null ? info.output() : output, files);
        if (isFinished(trace)) {
            try (FileLocks.Held claim = files.directory().claim(CLAIM_WAIT_NS)) {
                if (claim != null) {
                    files.remove();
                }
            }
            listener.note("the trace in " + trace + " is already finished");
            return null;
        }
        boolean partial = output != null && !Files.exists(trace) && !hasEarlierPart(files);
        if (partial) {
            // If the directory exists, recovery does not copy the trace's earlier part into it.
            OutputDirectory.prepare(trace);
        }
        boolean drained = files.rings().wasDrained();
        Summary summary = Recovery.finish(files, output, listener::note);
        if (summary == null) {
            listener.note("another process is finishing the trace of " + original.path());
        } else if (partial && drained) {
            listener.note("this trace has only what was still in the rings; earlier events were written to "
                    + traceIn(info.output(), files) + " on " + info.origin().host());
        }
        return summary;
    }

    /** Whether these rings continue a trace on this host. Another user's rings must not decide what is copied. */
    private boolean hasEarlierPart(RecordingFiles files) throws IOException {
        Path earlier = traceIn(info.output(), files);
        return Platform.isOwnedByThisUser(original.path()) && Files.isDirectory(earlier) && !isFinished(earlier);
    }

    private void checkReachable(RecordingFiles files) throws IOException {
        if (output == null && !Recovery.reachesOutput(files)) {
            throw unreachable();
        }
    }

    private IOException unreachable() {
        return new IOException("its trace in " + info.output() + " on "
                + info.origin().host() + " is not there; name a directory for it with -o");
    }

    private void copyTo(Path directory) throws IOException {
        Path draft = PrivateFiles.draftOf(directory);
        try {
            PrivateFiles.deleteTree(draft);
            PrivateFiles.createDirectory(draft);
            for (String name : FILES) {
                Path file = original.path().resolve(name);
                if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                    throw new IOException(file + " is missing, or is not a plain file");
                }
                // From a stream, since copying the path would keep permissions that forbid writing.
                try (InputStream in = Files.newInputStream(file)) {
                    Files.copy(in, draft.resolve(name));
                }
            }
            PrivateFiles.rename(draft, directory);
        } finally {
            PrivateFiles.deleteTree(draft);
        }
    }

    /** The summary is written after a trace's last event, and before its rings are removed. */
    private static boolean isFinished(Path trace) throws IOException {
        return new TraceDirectoryView(trace).summary() != null;
    }

    private static Path traceIn(Path directory, RecordingFiles files) {
        return directory.resolve(TraceDirectoryView.of(files).path().getFileName());
    }
}
