package dev.ringmark.decoder.follow;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.files.IoErrors;
import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.overlap.LiveOverlaps;
import dev.ringmark.decoder.overlap.LiveSource;
import dev.ringmark.decoder.streams.DecodingContext;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Detects new traces and growing streams below some directories. The cost of a poll does not grow with the history:
 * earlier chunks are dropped, and idle directories are checked round-robin.
 */
public final class WatchedTree {
    private static final long BUSY_NS = TimeUnit.SECONDS.toNanos(5);
    private static final int QUIET_ONES_PER_LOOK = 64;

    private final DecodingContext decoding;
    private final FollowedStreams streams;
    private final LiveOverlaps overlaps;
    private final Deque<WatchedDirectory> busy = new ArrayDeque<>();
    private final Deque<WatchedDirectory> quiet = new ArrayDeque<>();

    /** So that neither a repeated argument nor a symbolic link makes a directory count twice. */
    private final Set<Path> realPaths = new HashSet<>();

    private boolean initialScan = true;

    public WatchedTree(List<Path> roots, DecodingContext decoding, FollowedStreams streams) {
        this.decoding = decoding;
        this.streams = streams;
        overlaps = new LiveOverlaps(decoding);
        for (Path root : roots) {
            WatchedDirectory directory = watch(root, null);
            if (directory != null) {
                busy.add(directory);
            }
        }
    }

    public void look() {
        int busyOnes = busy.size();
        int quietOnes = Math.min(quiet.size(), QUIET_ONES_PER_LOOK);
        for (int i = 0; i < busyOnes + quietOnes; i++) {
            visit(i < busyOnes ? busy.remove() : quiet.remove());
        }
        overlaps.countNewSnapshots();
    }

    /** Skips everything that the first poll has found. */
    public void skipToPresent() {
        initialScan = false;
        for (Deque<WatchedDirectory> directories : List.of(busy, quiet)) {
            directories.removeIf(directory -> directory.finished);
            for (WatchedDirectory directory : directories) {
                if (directory.recording != null) {
                    directory.recording.skipToPresent();
                }
            }
        }
    }

    private void visit(WatchedDirectory directory) {
        examine(directory);
        if (directory.finished) {
            return;
        }
        if (directory.parent == null || System.nanoTime() - directory.busyUntilNs < 0) {
            busy.add(directory);
        } else {
            directory.rest();
            quiet.add(directory);
        }
    }

    private void examine(WatchedDirectory directory) {
        if (directory.finished) {
            return;
        }
        try {
            List<Path> subdirectories = directory.list();
            if (subdirectories != null) {
                for (Path path : subdirectories) {
                    WatchedDirectory found = watch(path, directory);
                    if (found != null) {
                        markBusy(found);
                        visit(found);
                    }
                }
                // Keeps recordings while new chunks appear, since those may continue a deleted chunk.
                if (subdirectories.isEmpty()) {
                    directory.recordings.values().removeIf(recording -> !directory.holds(recording.latest));
                }
            }
            if (directory.isTrace()) {
                examineTrace(directory);
            }
        } catch (NoSuchFileException gone) {
            // A root directory stays watched, since it may be created again.
            if (directory.parent != null) {
                finish(directory);
            }
        } catch (IOException e) {
            decoding.damage.accept(new Damage(directory.path, Damage.WHOLE_FILE, IoErrors.describe(e)));
            finish(directory);
        }
    }

    private void examineTrace(WatchedDirectory trace) throws IOException {
        List<StreamFile> changed = trace.changedStreams();
        TraceLayout layout = changed.isEmpty() && trace.recording != null ? null : trace.layout(decoding);
        if (layout == null) {
            return;
        }
        FollowedRecording recording = trace.recording != null ? trace.recording : join(trace, layout, changed);
        trace.recording = recording;
        for (StreamFile file : changed) {
            trace.accept(file);
            FollowedStream stream = recording.grow(file, layout);
            if (!initialScan) {
                streams.noteGrowth(stream);
            }
        }
        markBusy(trace);
    }

    /** Makes the trace the latest chunk of its recording, after a last check of the previous chunk. */
    private FollowedRecording join(WatchedDirectory trace, TraceLayout layout, List<StreamFile> files) {
        if (trace.parent == null || layout.uuid == null) {
            return newRecording(trace, layout, files);
        }
        FollowedRecording recording =
                trace.parent.recordings.computeIfAbsent(layout.uuid, uuid -> newRecording(trace, layout, files));
        if (!recording.latest.equals(trace)) {
            if (initialScan) {
                recording.forgetStreams();
            } else {
                examine(recording.latest);
            }
            finish(recording.latest);
            recording.latest = trace;
        }
        return recording;
    }

    private FollowedRecording newRecording(WatchedDirectory trace, TraceLayout layout, List<StreamFile> files) {
        LiveSource source = overlaps.add(trace.path, layout, files, initialScan);
        return new FollowedRecording(trace, decoding, !initialScan, source);
    }

    private @Nullable WatchedDirectory watch(Path path, @Nullable WatchedDirectory parent) {
        try {
            Path realPath = path.toRealPath();
            return realPaths.add(realPath) ? new WatchedDirectory(path, realPath, parent) : null;
        } catch (NoSuchFileException gone) {
            return null;
        } catch (IOException e) {
            decoding.damage.accept(new Damage(path, Damage.WHOLE_FILE, IoErrors.describe(e)));
            return null;
        }
    }

    private void markBusy(WatchedDirectory directory) {
        long untilNs = System.nanoTime() + BUSY_NS;
        for (WatchedDirectory each = directory; each != null && !initialScan; each = each.parent) {
            each.busyUntilNs = untilNs;
        }
    }

    private void finish(WatchedDirectory directory) {
        directory.finish();
        realPaths.remove(directory.realPath);
    }
}
