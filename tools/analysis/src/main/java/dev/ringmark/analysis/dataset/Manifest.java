package dev.ringmark.analysis.dataset;

import dev.ringmark.analysis.sql.BatchFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one batch added to a dataset.
 *
 * @param chunks the size that each had, by its id
 * @param files from the dataset's root
 * @param instances the Ringmark instances of its chunks, and whether any of an instance's may repeat another's events
 * @param spansApart whether the spans that lack an event are in files of their own, unlike those of release 1.0.0
 */
record Manifest(
        int number, Map<String, Long> chunks, List<String> files, Map<String, Boolean> instances, boolean spansApart) {
    private static final String INSTANCE = "instance.";
    private static final String SPANS_APART = "spans-apart";
    private static final String CHUNK = "chunk.";
    private static final String FILE = "file.";

    static Manifest read(int number, Path path) throws IOException {
        Map<String, Long> chunks = new TreeMap<>();
        List<String> files = new ArrayList<>();
        Map<String, Boolean> instances = new TreeMap<>();
        boolean spansApart = false;
        for (Map.Entry<String, String> entry : PropertyFiles.read(path).entrySet()) {
            if (entry.getKey().startsWith(FILE)
                    && entry.getValue().matches("(events|losses)(/\\w+=[^/]+)+/[\\w-]+\\.parquet")) {
                files.add(entry.getValue());
            } else if (entry.getKey().startsWith(CHUNK) && entry.getValue().matches("\\d{1,18}")) {
                chunks.put(entry.getKey().substring(CHUNK.length()), Long.valueOf(entry.getValue()));
            } else if (entry.getKey().startsWith(INSTANCE)) {
                instances.put(entry.getKey().substring(INSTANCE.length()), Boolean.valueOf(entry.getValue()));
            } else if (entry.getKey().equals(SPANS_APART)) {
                spansApart = Boolean.parseBoolean(entry.getValue());
            } else {
                throw new IOException(path + " is damaged at " + entry.getKey());
            }
        }
        return new Manifest(number, chunks, files, instances, spansApart);
    }

    static Map<String, Boolean> instancesOf(List<Chunk> chunks) {
        Map<String, Boolean> instances = new TreeMap<>();
        chunks.forEach(
                chunk -> instances.merge(chunk.instance(), chunk.kind() != Chunk.Kind.PLAIN, Boolean::logicalOr));
        instances.remove("");
        return instances;
    }

    /** Whether traces of these instances may hold events that it has. */
    boolean mayOverlap(Map<String, Boolean> others) {
        return others.entrySet().stream()
                .anyMatch(other -> instances.containsKey(other.getKey())
                        && (other.getValue() || instances.getOrDefault(other.getKey(), false)));
    }

    /** The files that may hold a span without its beginning or its end. */
    Stream<String> spanFiles() {
        return files.stream().filter(file -> !spansApart || file.contains("/" + prefixOf(number) + BatchFiles.SPANS));
    }

    /** How the names of a batch's files start. */
    static String prefixOf(int number) {
        return "batch-" + number + "-";
    }

    void write(Path path) throws IOException {
        Map<String, String> values = new TreeMap<>();
        chunks.forEach((id, bytes) -> values.put(CHUNK + id, bytes.toString()));
        files.forEach(file -> values.put(FILE + values.size(), file));
        instances.forEach((instance, repeats) -> values.put(INSTANCE + instance, repeats.toString()));
        values.put(SPANS_APART, Boolean.toString(spansApart));
        PropertyFiles.replace(path, values);
    }
}
