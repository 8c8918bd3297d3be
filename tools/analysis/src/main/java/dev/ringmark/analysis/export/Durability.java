package dev.ringmark.analysis.export;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** Gets a result on to the disk before anybody is told that it is there. */
public final class Durability {
    private Durability() {}

    /** A file, or a directory with all that it holds. */
    public static void syncTree(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.toList()) {
                sync(path);
            }
        }
    }

    /** The entries of a directory, and those that lead to it as far as this user may have made them. */
    public static void syncNamesIn(Path directory) throws IOException {
        sync(directory);
        try {
            for (Path above = directory.toAbsolutePath().getParent();
                    above != null && Files.isWritable(above);
                    above = above.getParent()) {
                sync(above);
            }
        } catch (IOException ofAnotherFileSystem) {
            // Nothing new is above that.
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(false);
        }
    }
}
