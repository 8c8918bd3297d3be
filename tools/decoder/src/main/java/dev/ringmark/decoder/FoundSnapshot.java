package dev.ringmark.decoder;

import dev.ringmark.decoder.files.TraceFinder;
import dev.ringmark.decoder.layout.DefinitionTable;
import dev.ringmark.decoder.layout.LayoutCache;
import dev.ringmark.decoder.layout.TraceIdentity;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.format.SnapshotCause;
import dev.ringmark.format.SnapshotCause.FiredTrigger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A flight recorder's snapshot, as its metadata describes it.
 *
 * @param bytes of its streams and its metadata
 * @param cause with its times in nanoseconds since 1970; null for a snapshot of release 1.0.0
 */
public record FoundSnapshot(
        Path directory,
        long bytes,
        TracedProcess process,
        @Nullable SnapshotCause cause) {
    private static final Pattern CHUNK_NAME = Pattern.compile("chunk-\\d+");
    private static final Pattern SNAPSHOT_NAME = Pattern.compile("snapshot-\\d+");

    /** Those in or below the directories. One of release 1.0.0 is known only by the name of its directory. */
    public static List<FoundSnapshot> search(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        List<FoundSnapshot> found = new ArrayList<>();
        for (TraceFinder.TraceFiles files : TraceFinder.find(directories, damage)) {
            String name = String.valueOf(
                    files.directory().toAbsolutePath().normalize().getFileName());
            TraceLayout layout = CHUNK_NAME.matcher(name).matches()
                    ? null
                    : new LayoutCache(new DefinitionTable()).of(files.metadata(), damage);
            TraceIdentity identity = layout == null ? null : layout.identity;
            if (layout == null || identity == null || identity.cut()) {
                continue;
            }
            SnapshotCause cause = layout.snapshotCause;
            if (cause != null || SNAPSHOT_NAME.matcher(name).matches()) {
                found.add(new FoundSnapshot(
                        files.directory(),
                        bytesOf(files),
                        layout.process,
                        cause == null ? null : sinceEpoch(cause, identity.offsetNs())));
            }
        }
        return found;
    }

    public @Nullable FiredTrigger trigger() {
        return cause == null ? null : cause.trigger();
    }

    private static long bytesOf(TraceFinder.TraceFiles files) {
        long bytes = files.metadata().toFile().length();
        for (int i = 0; i < files.streams(); i++) {
            bytes += files.stream(i).fileBytes();
        }
        return bytes;
    }

    private static SnapshotCause sinceEpoch(SnapshotCause cause, long offsetNs) {
        FiredTrigger fired = cause.trigger();
        return new SnapshotCause(
                cause.reason(),
                cause.timeNs() + offsetNs,
                fired == null
                        ? null
                        : new FiredTrigger(
                                fired.text(),
                                fired.event(),
                                fired.timeNs() + offsetNs,
                                fired.spanId(),
                                fired.durationNs()));
    }
}
