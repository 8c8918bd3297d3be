package dev.ringmark.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The directory that a fuzzer writes its traces to. */
final class Scratch {
    private static final Path ROOT =
            Path.of(Objects.requireNonNull(System.getProperty("fuzz.scratch"), "fuzz.scratch"));

    private Scratch() {}

    static Path trace(byte[] metadata, byte[] stream) throws IOException {
        Path trace = empty("trace");
        Files.write(trace.resolve("metadata"), metadata);
        Files.write(trace.resolve("stream"), stream);
        return trace;
    }

    static Path empty(String name) throws IOException {
        Path directory = Files.createDirectories(ROOT.resolve(name));
        Files.deleteIfExists(directory.resolve("metadata"));
        Files.deleteIfExists(directory.resolve("stream"));
        return directory;
    }
}
