package dev.ringmark.system.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Whole directory trees. Links are not followed. */
public final class FileTrees {
    private FileTrees() {}

    /** The root and everything below it, parents first; nothing if it does not exist. Others may be changing it. */
    public static List<Path> all(Path root) throws IOException {
        while (Files.exists(root)) {
            try (Stream<Path> paths = Files.walk(root)) {
                return paths.sorted().toList();
            } catch (NoSuchFileException rootWentMeanwhile) {
                return List.of();
            } catch (UncheckedIOException e) {
                if (!(e.getCause() instanceof NoSuchFileException)) {
                    throw e.getCause();
                }
            }
        }
        return List.of();
    }

    public static List<Path> files(Path root) throws IOException {
        return all(root).stream().filter(Files::isRegularFile).toList();
    }

    public static long bytes(Path root) throws IOException {
        return files(root).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    public static List<Path> eventStreams(Path root) throws IOException {
        return files(root).stream()
                .filter(file -> file.getFileName().toString().startsWith("ring-"))
                .toList();
    }

    /** What a run directory holds besides its two standing subdirectories. */
    public static List<Path> leftovers(Path runDirectory) throws IOException {
        return all(runDirectory).stream()
                .filter(path -> path.getNameCount() > runDirectory.getNameCount() + 1)
                .toList();
    }

    public static void copy(Path from, Path to) throws IOException {
        for (Path path : all(from)) {
            Files.copy(path, to.resolve(from.relativize(path)));
        }
    }

    public static void delete(Path root) throws IOException {
        List<Path> paths = all(root);
        for (int i = paths.size() - 1; i >= 0; i--) {
            Files.deleteIfExists(paths.get(i));
        }
    }
}
