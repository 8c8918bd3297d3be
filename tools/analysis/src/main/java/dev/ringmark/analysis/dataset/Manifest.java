package dev.ringmark.analysis.dataset;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one batch added to a dataset.
 *
 * @param chunks the size that each had, by its id
 * @param files from the dataset's root
 */
record Manifest(int number, Map<String, Long> chunks, List<String> files) {
    private static final String CHUNK = "chunk.";
    private static final String FILE = "file.";

    static Manifest read(int number, Path path) throws IOException {
        Map<String, Long> chunks = new TreeMap<>();
        List<String> files = new ArrayList<>();
        for (Map.Entry<String, String> entry : PropertyFiles.read(path).entrySet()) {
            if (entry.getKey().startsWith(FILE)
                    && entry.getValue().matches("(events|losses)(/\\w+=[^/]+)+/[\\w-]+\\.parquet")) {
                files.add(entry.getValue());
            } else if (entry.getKey().startsWith(CHUNK) && entry.getValue().matches("\\d{1,18}")) {
                chunks.put(entry.getKey().substring(CHUNK.length()), Long.valueOf(entry.getValue()));
            } else {
                throw new IOException(path + " is damaged at " + entry.getKey());
            }
        }
        return new Manifest(number, chunks, files);
    }

    void write(Path path) throws IOException {
        Map<String, String> values = new TreeMap<>();
        chunks.forEach((id, bytes) -> values.put(CHUNK + id, bytes.toString()));
        files.forEach(file -> values.put(FILE + values.size(), file));
        PropertyFiles.replace(path, values);
    }
}
