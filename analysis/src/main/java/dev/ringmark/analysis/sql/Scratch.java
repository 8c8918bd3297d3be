package dev.ringmark.analysis.sql;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A private temporary directory, which is deleted also if a signal ends the process. */
public final class Scratch implements AutoCloseable {
    /** After a signal the work goes on, and may add a file at the wrong moment. */
    private static final int ATTEMPTS = 5;

    private static final String PREFIX = ".ringmark-tmp-";

    private final Path directory;
    private final Thread hook = new Thread(() -> delete(directory()), "ringmark-scratch");

    /** Its name starts with a dot, so that nothing searches it for traces. */
    public Scratch(Path parent) throws IOException {
        directory = Files.createTempDirectory(parent, PREFIX);
        Runtime.getRuntime().addShutdownHook(hook);
    }

    public static boolean isOne(Path path) {
        return String.valueOf(path.getFileName()).startsWith(PREFIX);
    }

    public Path directory() {
        return directory;
    }

    @Override
    public void close() {
        delete(directory);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The process is ending already.
        }
    }

    /** For one that a killed process has left, too. */
    public static void delete(Path directory) {
        for (int i = 0; i < ATTEMPTS && Files.exists(directory, LinkOption.NOFOLLOW_LINKS); i++) {
            try (Stream<Path> tree = Files.walk(directory)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            } catch (IOException | UncheckedIOException e) {
                // Tried again. What is left after the last attempt harms no result.
            }
        }
    }
}
