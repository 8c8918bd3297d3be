package dev.ringmark.decoder.files;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.TraceMetadata;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Searches directories for traces, and notes how long their streams are. */
public final class TraceFinder {
    /** Takes about twenty bytes a stream, since there may be hundreds in each of thousands of chunks. */
    public static final class TraceFiles {
        private final Path directory;
        private final List<Path> names;
        private final long[] sizes;
        private final long[] fileSizes;

        private TraceFiles(Path directory, List<Path> names, List<StreamFile> streams) {
            this.directory = directory;
            this.names = List.copyOf(names);
            sizes = streams.stream().mapToLong(StreamFile::bytes).toArray();
            fileSizes = streams.stream().mapToLong(StreamFile::fileBytes).toArray();
        }

        public Path directory() {
            return directory;
        }

        public Path metadata() {
            return directory.resolve(TraceMetadata.FILE_NAME);
        }

        /** Retention deletes the metadata first. */
        public boolean isDeleted() {
            return !Files.exists(metadata());
        }

        public int streams() {
            return sizes.length;
        }

        public StreamFile stream(int index) {
            return new StreamFile(directory.resolve(names.get(index)), sizes[index], fileSizes[index]);
        }
    }

    private final Consumer<Damage> damage;
    private final List<TraceFiles> traces = new ArrayList<>();

    /** Real paths, so that neither a repeated argument nor a symbolic link makes a directory count twice. */
    private final Set<Path> visited = new HashSet<>();

    private final Map<Path, Path> sharedNames = new HashMap<>();

    private TraceFinder(Consumer<Damage> damage) {
        this.damage = damage;
    }

    /** Lists traces in the order of the arguments, and by name below each. */
    public static List<TraceFiles> find(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        TraceFinder finder = new TraceFinder(damage);
        for (Path directory : directories) {
            checkDirectory(directory);
            finder.search(directory);
        }
        return finder.traces;
    }

    public static void checkDirectory(Path directory) throws TraceException {
        try {
            if (!Files.readAttributes(directory, BasicFileAttributes.class).isDirectory()) {
                throw new TraceException(directory + " is not a directory; name the directory that holds the trace");
            }
        } catch (NoSuchFileException e) {
            throw new TraceException(directory + " does not exist; name a directory that a recording wrote");
        } catch (IOException e) {
            throw new TraceException(directory + ": " + IoErrors.describe(e));
        }
    }

    private void search(Path root) {
        Deque<Path> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Path directory = pending.pop();
            try {
                if (visited.add(directory.toRealPath())) {
                    List<Path> subdirectories = examine(directory);
                    Collections.reverse(subdirectories);
                    subdirectories.forEach(pending::push);
                }
            } catch (NoSuchFileException e) {
                // Retention removed it after its parent was listed, so it is no longer part of the recording.
            } catch (IOException e) {
                damage.accept(new Damage(directory, Damage.WHOLE_FILE, IoErrors.describe(e)));
            }
        }
    }

    /** Records the directory if it is a trace, and returns its subdirectories. */
    private List<Path> examine(Path directory) throws IOException {
        Path metadata = directory.resolve(TraceMetadata.FILE_NAME);
        boolean isTrace = Files.isRegularFile(metadata);
        List<Path> subdirectories = new ArrayList<>();
        List<Path> entries = entries(directory);
        Collections.sort(entries);
        List<Path> names = new ArrayList<>();
        List<StreamFile> streams = new ArrayList<>();
        Set<Path> siblings = new HashSet<>(entries);
        for (Path entry : entries) {
            boolean mayBeStream = isTrace && !entry.equals(metadata) && !StreamFile.isDecompressedCopy(entry, siblings);
            try {
                BasicFileAttributes attributes = Files.readAttributes(entry, BasicFileAttributes.class);
                if (attributes.isDirectory()) {
                    subdirectories.add(entry);
                } else if (mayBeStream && attributes.isRegularFile()) {
                    streams.add(StreamFile.of(entry, attributes.size()));
                    names.add(sharedNames.computeIfAbsent(entry.getFileName(), name -> name));
                }
            } catch (IOException e) {
                if (mayBeStream && Files.exists(metadata)) {
                    damage.accept(new Damage(entry, Damage.WHOLE_FILE, IoErrors.describe(e)));
                }
            }
        }
        if (isTrace) {
            traces.add(new TraceFiles(directory, names, streams));
        }
        return subdirectories;
    }

    /** Without the dot files and dot directories, which are not complete yet or no part of a trace. */
    public static List<Path> entries(Path directory) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(directory)) {
            for (Path entry : listing) {
                if (!entry.getFileName().toString().startsWith(".")) {
                    entries.add(entry);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return entries;
    }
}
