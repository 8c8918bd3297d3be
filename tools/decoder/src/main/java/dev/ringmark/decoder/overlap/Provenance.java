package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.layout.TraceIdentity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which recording a trace belongs to, and how much of it the trace holds. Release 1.0.0 stated neither, so for its traces
 * the directories tell as much as they can.
 */
final class Provenance {
    /** As much of a recording's id as the name of its directory has. */
    private static final int ID_CHARS = 8;

    private static final Pattern RECORDING_NAME = Pattern.compile(".*-\\d{8}-\\d{6}-\\d+-([0-9a-f]{8})");
    private static final Pattern PART_NAME = Pattern.compile("(chunk|snapshot)-\\d+");

    final TraceIdentity identity;
    final Path directory;

    /** The key of the recording, or null if that has to be guessed. */
    final @Nullable String recording;

    /** Whether each stream has all of its ring's events from its first to its last, which a cut need not. */
    final boolean complete;

    final boolean namedAsChunk;

    Provenance(Path trace, TraceIdentity identity) {
        this.identity = identity;
        directory = trace.toAbsolutePath().normalize();
        Matcher part = PART_NAME.matcher(String.valueOf(directory.getFileName()));
        namedAsChunk = part.matches() && part.group(1).equals("chunk");
        String id = identity.recording();
        complete =
                !identity.cut() && (id != null || (part.matches() && Files.exists(directory.resolveSibling(".lock"))));
        if (id == null && complete) {
            Matcher parent = RECORDING_NAME.matcher(String.valueOf(parent().getFileName()));
            id = parent.matches() ? parent.group(1) : null;
        }
        recording = id == null ? null : keyOf(id);
    }

    Path parent() {
        return directory.resolveSibling("");
    }

    /** The key of the recording if the trace is one of its chunks. */
    String keyAsChunk() {
        return keyOf(identity.uuid().toString());
    }

    /** Each recording measures its clock's offset anew, so this nearly always tells an instance's recordings apart. */
    String clockKey() {
        return identity.writer() + "@" + identity.writerOffsetNs();
    }

    boolean mayBeSnapshot() {
        return !identity.cut() && !namedAsChunk && !keyAsChunk().equals(recording);
    }

    private String keyOf(String id) {
        return identity.writer() + "/" + id.substring(0, Math.min(ID_CHARS, id.length()));
    }
}
