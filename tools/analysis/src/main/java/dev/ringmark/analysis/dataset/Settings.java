package dev.ringmark.analysis.dataset;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What all of a dataset's batches have in common. */
final class Settings {
    private static final String VERSION = "2";
    private static final Set<String> READABLE_VERSIONS = Set.of("1", VERSION);
    private static final String COLUMN = "column.";

    /** For each event, the names of its fields' columns. */
    final Map<String, Map<String, String>> columnNames = new TreeMap<>();

    String selection = "";

    private final Path file;

    Settings(Path file) {
        this.file = file;
    }

    void load() throws IOException {
        if (!Files.exists(file)) {
            return;
        }
        Map<String, String> settings = PropertyFiles.read(file);
        if (!READABLE_VERSIONS.contains(settings.getOrDefault("version", ""))) {
            throw new IOException("it is a dataset of version " + settings.get("version")
                    + ", and this release writes version " + VERSION);
        }
        selection = settings.getOrDefault("selection", "");
        settings.forEach((key, name) -> {
            int end = key.lastIndexOf('\0');
            if (key.startsWith(COLUMN) && end > 0) {
                columnNames
                        .computeIfAbsent(key.substring(COLUMN.length(), end), first -> new TreeMap<>())
                        .put(key.substring(end + 1), name);
            }
        });
    }

    void save() throws IOException {
        Map<String, String> settings = new TreeMap<>(Map.of("version", VERSION, "selection", selection));
        columnNames.forEach(
                (event, names) -> names.forEach((field, name) -> settings.put(COLUMN + event + '\0' + field, name)));
        PropertyFiles.replace(file, settings);
    }
}
