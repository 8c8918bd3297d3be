package dev.ringmark.consumer.output;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A read-only view of a recording's directory of chunks or snapshots. From another container it may seem empty. */
public record TraceDirectoryView(Path path) {
    private static final int MAX_SUMMARY_BYTES = 64 << 10;

    /** Where the recording's own consumer writes. */
    public static TraceDirectoryView of(RecordingFiles recording) {
        return new TraceDirectoryView(TraceDirectory.pathFor(recording.info().output(), recording));
    }

    /** By number. Until the trace is finished, the last one may grow. */
    public NavigableMap<Integer, Path> ctfDirectories() throws IOException {
        NavigableMap<Integer, Path> ctfDirectories = new TreeMap<>();
        for (CtfDirectory ctf : CtfDirectory.listIn(path)) {
            ctfDirectories.put(ctf.number(), ctf.path());
        }
        return ctfDirectories;
    }

    /** What {@code Summary#describe} gave, or null unless the trace is finished. */
    public @Nullable String summary() throws IOException {
        try {
            return PrivateFiles.readText(path.resolve(TraceDirectory.SUMMARY), MAX_SUMMARY_BYTES)
                    .strip();
        } catch (NoSuchFileException unfinished) {
            return null;
        }
    }

    /** Whether a consumer has it open. */
    public boolean isLocked() throws IOException {
        return FileLocks.isHeld(path.resolve(TraceDirectory.LOCK));
    }

    /** Whether that recording writes it, wherever its output is. */
    public boolean isOf(RecordingInfo info) {
        return path.getFileName().toString().endsWith(TraceDirectory.nameEnd(info));
    }
}
