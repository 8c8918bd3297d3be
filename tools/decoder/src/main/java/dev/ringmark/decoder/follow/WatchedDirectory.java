package dev.ringmark.decoder.follow;

import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.files.TraceFinder;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.format.TraceMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What was last seen in one directory, which may be a trace and may hold others. */
final class WatchedDirectory {
    /** Some file systems have modification times this coarse, so a change may not alter the directory's. */
    private static final long TIME_GRAIN_NS = TimeUnit.SECONDS.toNanos(2);

    /** Sorts numbered names numerically, even when the number gains a digit. */
    private static final Comparator<Path> SHORTER_FIRST =
            Comparator.<Path>comparingInt(path -> path.toString().length()).thenComparing(Comparator.naturalOrder());

    final Path path;
    final Path realPath;
    final @Nullable WatchedDirectory parent;

    /** The recordings of the traces directly below it, by uuid. */
    final Map<UUID, FollowedRecording> recordings = new HashMap<>();

    /** Known once it has turned out to be a trace. */
    @Nullable
    FollowedRecording recording;

    /** Whether it is gone, or a later chunk has taken its place. */
    boolean finished;

    /** The {@link System#nanoTime} until which it is checked at every poll. */
    long busyUntilNs = System.nanoTime();

    private final Map<Path, Long> streamSizes = new TreeMap<>();
    private Set<Path> entries = Set.of();
    private @Nullable FileTime modified;
    private long changedNs;
    private boolean settled;
    private List<Object> metadataVersion = List.of();
    private @Nullable TraceLayout layout;

    WatchedDirectory(Path path, Path realPath, @Nullable WatchedDirectory parent) {
        this.path = path;
        this.realPath = realPath;
        this.parent = parent;
    }

    /** Returns the subdirectories that are new, or null if nothing can have come or gone. */
    @Nullable
    List<Path> list() throws IOException {
        FileTime time = Files.getLastModifiedTime(path);
        long nowNs = System.nanoTime();
        if (!time.equals(modified)) {
            modified = time;
            changedNs = nowNs;
        } else if (settled) {
            return null;
        }
        settled = nowNs - changedNs > TIME_GRAIN_NS;
        Set<Path> known = entries;
        entries = new HashSet<>(TraceFinder.entries(path));
        streamSizes.keySet().retainAll(entries);
        List<Path> subdirectories = new ArrayList<>();
        for (Path entry : entries) {
            if (known.contains(entry)) {
                continue;
            }
            if (Files.isDirectory(entry)) {
                subdirectories.add(entry);
            } else if (!entry.equals(metadata())
                    && !StreamFile.isDecompressedCopy(entry, entries)
                    && Files.isRegularFile(entry)) {
                streamSizes.put(entry, 0L);
            }
        }
        subdirectories.sort(SHORTER_FIRST);
        return subdirectories;
    }

    boolean holds(WatchedDirectory child) {
        return entries.contains(child.path);
    }

    boolean isTrace() {
        return entries.contains(metadata());
    }

    /** The streams whose size is not the one that was last {@linkplain #accept accepted}. */
    List<StreamFile> changedStreams() throws IOException {
        List<StreamFile> changed = new ArrayList<>();
        for (Map.Entry<Path, Long> known : streamSizes.entrySet()) {
            long bytes = known.getKey().toFile().length();
            if (bytes != known.getValue() && bytes > 0) {
                changed.add(StreamFile.of(known.getKey(), bytes));
            }
        }
        return changed;
    }

    void accept(StreamFile stream) {
        streamSizes.put(stream.path(), stream.fileBytes());
    }

    /**
     * The layout of the current metadata. Null if that cannot be read, which is reported once for each version of it.
     */
    @Nullable
    TraceLayout layout(DecodingContext decoding) throws IOException {
        BasicFileAttributes file = Files.readAttributes(metadata(), BasicFileAttributes.class);
        List<Object> version = List.of(file.size(), file.lastModifiedTime());
        if (!version.equals(metadataVersion)) {
            metadataVersion = version;
            layout = decoding.layouts.of(metadata(), decoding.damage);
        }
        return layout;
    }

    /** Releases the parsed metadata, which most idle traces never need again. */
    void rest() {
        if (layout != null) {
            layout = null;
            metadataVersion = List.of();
        }
    }

    void finish() {
        finished = true;
        entries = Set.of();
        streamSizes.clear();
        rest();
    }

    private Path metadata() {
        return path.resolve(TraceMetadata.FILE_NAME);
    }
}
