package dev.ringmark.analysis.dataset;

import dev.ringmark.analysis.output.ScratchDirectory;
import dev.ringmark.analysis.sql.BatchFiles;
import dev.ringmark.analysis.sql.SqlFailure;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FoundTrace;
import dev.ringmark.os.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A directory of Parquet files that successive exports add to. An export may be killed at any step: a batch's files are
 * listed before they appear, and count only once that list has its final name. It changes no other file.
 */
public final class Dataset implements AutoCloseable {
    /** Query engines ignore names that start with an underscore. */
    private static final String RECORDS = "_ringmark";

    private static final Pattern MANIFEST = Pattern.compile("(batch|pending)-(\\d{1,9})");

    /** Writes the rows of a batch. */
    public interface Writer {
        void write(BatchFiles files) throws IOException, SqlFailure;
    }

    private final Path root;
    private final Path records;
    private final FileChannel lock;
    private final CoverageFiles coverages;
    private final Rewrites rewrites;
    private final NavigableMap<Integer, Manifest> manifests = new TreeMap<>();
    private final Map<String, Integer> batchOfChunk = new HashMap<>();
    private final Settings settings;

    private Dataset(Path root) throws IOException {
        this.root = root;
        records = root.resolve(RECORDS);
        settings = new Settings(records.resolve("dataset"));
        coverages = new CoverageFiles(records);
        rewrites = new Rewrites(root, records);
        lock = FileChannel.open(records.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    /** Creates it in a new or empty directory. Exception messages are worded to follow the directory's name. */
    public static Dataset open(Path root) throws IOException {
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new IOException("it is a file, and this format needs a directory");
        } else if (!Files.isDirectory(root.resolve(RECORDS))) {
            for (Path entry : list(root)) {
                if (!entry.endsWith("lost+found")) {
                    throw new IOException("it holds " + entry.getFileName()
                            + ", and is no dataset of Ringmark's; name a new directory");
                }
            }
        }
        try {
            PrivateFiles.createDirectories(root.resolve(RECORDS));
        } catch (AccessDeniedException e) {
            throw new IOException("permission denied in " + e.getFile(), e);
        }
        Dataset dataset = new Dataset(root);
        try {
            dataset.load();
            return dataset;
        } catch (IOException e) {
            dataset.close();
            throw e;
        }
    }

    /** Deletes all that exports have written. */
    public void clear() throws IOException {
        for (Manifest manifest : List.copyOf(manifests.values())) {
            remove(manifest);
        }
        settings.columnNames.clear();
    }

    /**
     * Works out what is new.
     *
     * @param wanted the options that select events, which must be the same in every export
     * @param byTime whether they select by time, which may count from the traces' ends, and so works only once
     */
    public ExportPlan plan(List<FoundTrace> found, String wanted, boolean byTime) throws IOException {
        String selection = settings.selection;
        if (!manifests.isEmpty() && (byTime || !wanted.equals(selection))) {
            throw new IOException((byTime
                            ? "--from and --to cannot add to a dataset"
                            : "it holds " + (selection.isEmpty() ? "all events" : "the events of " + selection)
                                    + ", so it takes no other selection")
                    + "; add --force to replace it");
        }
        settings.selection = wanted;
        ExportPlan plan = new ExportPlan(Chunk.of(found), manifests.values(), byTime);
        for (Manifest manifest : List.copyOf(manifests.values())) {
            Manifest completed = coverages.complete(manifest, plan.present);
            if (!completed.instances().equals(manifest.instances())) {
                settings.save();
                completed.write(records.resolve("batch-" + manifest.number()));
                manifests.put(manifest.number(), completed);
            }
        }
        return plan;
    }

    /** Makes the batch's cursor leave out what other batches have, and returns what it adds, for {@link #add}. */
    public String excludeExported(ExportPlan.Batch batch, EventCursor cursor) throws IOException {
        Map<String, Boolean> instances = Manifest.instancesOf(batch.chunks);
        Set<Integer> replaced = new HashSet<>();
        batch.chunks.forEach(chunk -> replaced.add(batchOfChunk.getOrDefault(chunk.id(), 0)));
        for (Manifest manifest : manifests.values()) {
            if (!replaced.contains(manifest.number()) && manifest.mayOverlap(instances)) {
                coverages.excludeFrom(cursor, manifest.number());
            }
        }
        return cursor.coverage();
    }

    /** For {@link ParquetTables#load}, which adds to them. */
    public Map<String, Map<String, String>> columnNames() {
        return settings.columnNames;
    }

    /** Adds the batch, replacing any earlier batch that held its chunks before they grew. */
    public void add(ExportPlan.Batch batch, String coverage, Writer writer) throws IOException, SqlFailure {
        int number = manifests.isEmpty() ? 1 : manifests.lastKey() + 1;
        try (ScratchDirectory scratch = new ScratchDirectory(records)) {
            Path draft = Files.createDirectory(scratch.directory().resolve("new"));
            Path rewritten = scratch.directory().resolve("rewritten");
            List<String> earlierSpans =
                    manifests.values().stream().flatMap(Manifest::spanFiles).toList();
            writer.write(new BatchFiles(draft, Manifest.prefixOf(number), rewritten, root, earlierSpans));
            Map<String, Long> chunks = new TreeMap<>();
            batch.chunks.forEach(chunk -> chunks.put(chunk.id(), chunk.bytes()));
            Manifest manifest;
            try (Stream<Path> written = Files.walk(draft)) {
                manifest = new Manifest(
                        number,
                        chunks,
                        written.filter(Files::isRegularFile)
                                .map(file -> draft.relativize(file).toString().replace(File.separatorChar, '/'))
                                .toList(),
                        Manifest.instancesOf(batch.chunks),
                        true);
            }
            settings.save();
            manifest.write(records.resolve("pending-" + number));
            coverages.write(number, coverage);
            rewrites.keep(number, rewritten);
            PrivateFiles.syncTree(draft);
            PrivateFiles.syncTree(records.resolve("pending-" + number));
            PrivateFiles.syncNamesIn(records);
            Set<Path> directories = new HashSet<>();
            for (String file : manifest.files()) {
                Path directory = root.resolve(file).resolveSibling("");
                PrivateFiles.createDirectories(directory);
                PrivateFiles.rename(draft.resolve(file), root.resolve(file));
                directories.add(directory);
            }
            for (Path directory : directories) {
                PrivateFiles.syncNamesIn(directory);
            }

            PrivateFiles.rename(records.resolve("pending-" + number), records.resolve("batch-" + number));
            PrivateFiles.syncNamesIn(records);
            takeUp(manifest);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private void load() throws IOException {
        if (!tryLock()) {
            throw new IOException("another export is writing to it");
        }
        settings.load();
        SortedMap<Integer, Manifest> committed = new TreeMap<>();
        for (Path entry : list(records)) {
            Matcher name = MANIFEST.matcher(entry.getFileName().toString());
            if (ScratchDirectory.isOne(entry)) {
                ScratchDirectory.delete(entry);
            } else if (name.matches()) {
                Manifest manifest = Manifest.read(Integer.parseInt(name.group(2)), entry);
                if (name.group(1).equals("batch")) {
                    committed.put(manifest.number(), manifest);
                } else {
                    deleteFiles(manifest, entry);
                }
            }
        }
        for (Manifest manifest : committed.values()) {
            takeUp(manifest);
        }
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisJvm) {
            return false;
        }
    }

    private void takeUp(Manifest manifest) throws IOException {
        rewrites.apply(manifest.number());
        for (String chunk : manifest.chunks().keySet()) {
            Manifest outdated = manifests.get(batchOfChunk.getOrDefault(chunk, 0));
            if (outdated != null) {
                remove(outdated);
            }
        }
        manifests.put(manifest.number(), manifest);
        manifest.chunks().keySet().forEach(chunk -> batchOfChunk.put(chunk, manifest.number()));
    }

    private void remove(Manifest manifest) throws IOException {
        Path pending = records.resolve("pending-" + manifest.number());
        PrivateFiles.rename(records.resolve("batch-" + manifest.number()), pending);
        manifests.remove(manifest.number());
        manifest.chunks().keySet().forEach(batchOfChunk::remove);
        deleteFiles(manifest, pending);
    }

    private void deleteFiles(Manifest manifest, Path list) throws IOException {
        for (String file : manifest.files()) {
            try {
                for (Path inner = Path.of(file); inner != null; inner = inner.getParent()) {
                    Files.deleteIfExists(root.resolve(inner));
                }
            } catch (DirectoryNotEmptyException inUse) {
                // Its parent directories are not empty either.
            }
        }
        coverages.delete(manifest.number());
        rewrites.discard(manifest.number());
        Files.delete(list);
    }

    private static List<Path> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        }
    }
}
