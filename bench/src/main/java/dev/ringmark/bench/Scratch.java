package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A directory on disk for one run's traces. The temporary directory may be in memory, which would flatter everyone. */
record Scratch(Path path) implements AutoCloseable {
    static final String PROPERTY = "bench.scratch";

    static Scratch create() throws IOException {
        return new Scratch(Files.createTempDirectory(Path.of(System.getProperty(PROPERTY, ".")), "traces"));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
