package dev.ringmark.daemon.recover;

import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recordings in a directory that the user named. Listing them creates no file.
 *
 * @param run null unless they lie in a run directory that this user can use, or in a whole copy of one
 */
record RingSource(
        List<RecordingDirectory> recordings, @Nullable RunDirectory run) {
    private static final String INSTANCES = "instances";
    private static final String RINGS = "rings";

    /** Takes a run directory, its {@code instances}, an instance or a recording, under any name. */
    static RingSource at(Path named) throws IOException {
        if (!Files.isDirectory(named)) {
            throw new IOException(named + (Files.exists(named) ? " is not a directory" : " does not exist"));
        }
        Path directory = named.toRealPath();
        boolean isRun = Files.isDirectory(directory.resolve(INSTANCES));
        Path top = isRun ? directory.resolve(INSTANCES) : directory;
        List<RecordingDirectory> recordings = new ArrayList<>();
        if (Files.isRegularFile(top.resolve(RINGS))) {
            recordings.add(new RecordingDirectory(top));
        } else {
            recordings.addAll(new InstanceDirectory(top).recordings());
            for (Path entry : PrivateFiles.list(top)) {
                if (!entry.getFileName().toString().startsWith(".") && isInstance(entry)) {
                    recordings.addAll(new InstanceDirectory(entry).recordings());
                }
            }
            recordings.removeIf(recording -> !recording.exists() || (!isRun && !hasRings(recording)));
        }
        if (recordings.isEmpty() && !isRun && !isInstance(top) && !top.endsWith(INSTANCES)) {
            throw new IOException(named + " is not a run directory, nor an instance or a recording from one;"
                    + " to repair traces, name their directory without --from");
        }
        recordings.sort(Comparator.comparing(RecordingDirectory::path));
        return new RingSource(recordings, runAround(top));
    }

    /** Whether the rings may be drained and removed. Anything else is a user's copy, which stays unchanged. */
    boolean owns(RecordingDirectory recording) throws IOException {
        InstanceDirectory instance = recording.instance();
        return run != null
                && run.path().resolve(INSTANCES).equals(instance.path().getParent())
                && (instance.isAlive() || instance.isDead())
                && Platform.isOwnedByThisUser(recording.path())
                && Files.isWritable(instance.path())
                && Files.isWritable(recording.path())
                && Files.isWritable(recording.path().resolve(RINGS));
    }

    private static boolean hasRings(RecordingDirectory recording) {
        return !Files.notExists(recording.path().resolve(RINGS));
    }

    private static boolean isInstance(Path directory) {
        // A directory without search permission counts too, so that the error is reported.
        return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
                && (Files.exists(directory.resolve("info"))
                        || (directory.resolveSibling("").endsWith(INSTANCES) && !directory.endsWith(INSTANCES)));
    }

    private static @Nullable RunDirectory runAround(Path directory) {
        Path above = directory;
        for (int level = 0; level < 3 && above != null; level++, above = above.getParent()) {
            if (above.endsWith(INSTANCES) && Files.isDirectory(above.resolveSibling(RunDirectory.REQUESTS))) {
                try {
                    return RunDirectory.open(above.resolveSibling(""));
                } catch (IOException notOursAlone) {
                    return null;
                }
            }
        }
        return null;
    }
}
