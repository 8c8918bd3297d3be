package dev.ringmark.decoder;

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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Searches directories for traces, and notes how long their streams are. */
final class TraceFinder {
    /** A stream as it was when it was found. What is appended later may use events that the metadata read lacks. */
    record StreamFile(Path path, long bytes) {}

    record TraceFiles(Path metadata, List<StreamFile> streams) {}

    private final Consumer<Damage> damage;
    private final List<TraceFiles> traces = new ArrayList<>();

    /** Real paths, so that neither a repeated argument nor a link leads anywhere twice. */
    private final Set<Path> visited = new HashSet<>();

    private TraceFinder(Consumer<Damage> damage) {
        this.damage = damage;
    }

    /** Lists traces in the order of the arguments, and by name below each. */
    static List<TraceFiles> find(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        TraceFinder finder = new TraceFinder(damage);
        for (Path directory : directories) {
            checkDirectory(directory);
            finder.search(directory);
        }
        return finder.traces;
    }

    private static void checkDirectory(Path directory) throws TraceException {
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

    /** Notes the directory if it is a trace, and returns its subdirectories. */
    private List<Path> examine(Path directory) throws IOException {
        Path metadata = directory.resolve(TraceMetadata.FILE_NAME);
        boolean isTrace = Files.isRegularFile(metadata);
        List<Path> subdirectories = new ArrayList<>();
        List<StreamFile> streams = new ArrayList<>();
        for (Path entry : sortedEntries(directory)) {
            boolean mayBeStream = isTrace
                    && !entry.equals(metadata)
                    && !entry.getFileName().toString().startsWith(".");
            try {
                BasicFileAttributes attributes = Files.readAttributes(entry, BasicFileAttributes.class);
                if (attributes.isDirectory()) {
                    subdirectories.add(entry);
                } else if (mayBeStream && attributes.isRegularFile()) {
                    streams.add(new StreamFile(entry, attributes.size()));
                }
            } catch (IOException e) {
                if (mayBeStream) {
                    damage.accept(new Damage(entry, Damage.WHOLE_FILE, IoErrors.describe(e)));
                }
            }
        }
        if (isTrace) {
            traces.add(new TraceFiles(metadata, streams));
        }
        return subdirectories;
    }

    private static List<Path> sortedEntries(Path directory) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(directory)) {
            for (Path entry : listing) {
                entries.add(entry);
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        Collections.sort(entries);
        return entries;
    }
}
