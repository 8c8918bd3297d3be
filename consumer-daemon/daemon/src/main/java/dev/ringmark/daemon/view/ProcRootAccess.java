package dev.ringmark.daemon.view;

import dev.ringmark.daemon.process.LinuxProcess;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reaches the files of a process of this user through {@code /proc/PID/root}, which needs no privilege. An absolute link
 * there leads to this process's files, so it is not for another user's.
 */
final class ProcRootAccess implements FileAccess {
    private final Path root;
    private final Map<Path, Retained> retained = new ConcurrentHashMap<>();

    private record Retained(FileChannel channel, Path descriptor) {}

    ProcRootAccess(LinuxProcess process) {
        root = process.entry("root");
    }

    @Override
    public Path locate(Path path) {
        for (Map.Entry<Path, Retained> directory : retained.entrySet()) {
            if (path.startsWith(directory.getKey())) {
                // With the dot it is a directory even for a caller that follows no link.
                return directory
                        .getValue()
                        .descriptor()
                        .resolve(".")
                        .resolve(directory.getKey().relativize(path));
            }
        }
        return root.resolve(Path.of("/").relativize(path));
    }

    @Override
    public synchronized void retain(Path directory) throws IOException {
        if (retained.containsKey(directory)) {
            return;
        }
        Path located = locate(directory);
        FileChannel channel = FileChannel.open(located);
        // Java does not tell a channel's descriptor.
        for (Path descriptor : PrivateFiles.list(Path.of("/proc/self/fd"))) {
            if (isSameFile(descriptor, located)) {
                retained.put(directory, new Retained(channel, descriptor));
                return;
            }
        }
        channel.close();
    }

    private static boolean isSameFile(Path descriptor, Path file) throws IOException {
        try {
            return Files.isSameFile(descriptor, file);
        } catch (NoSuchFileException closedMeanwhile) {
            return false;
        }
    }
}
