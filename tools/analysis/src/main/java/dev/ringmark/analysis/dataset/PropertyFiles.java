package dev.ringmark.analysis.dataset;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The file format of a dataset's own bookkeeping. */
final class PropertyFiles {
    private PropertyFiles() {}

    static Map<String, String> read(Path file) throws IOException {
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            properties.load(in);
        } catch (IllegalArgumentException e) {
            throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
        Map<String, String> values = new TreeMap<>();
        properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
        return values;
    }

    static void replace(Path file, Map<String, String> values) throws IOException {
        Properties properties = new Properties();
        properties.putAll(values);
        Path draft = file.resolveSibling(".draft");
        try (OutputStream out = Files.newOutputStream(draft)) {
            properties.store(out, null);
        }
        PrivateFiles.rename(draft, file);
    }
}
