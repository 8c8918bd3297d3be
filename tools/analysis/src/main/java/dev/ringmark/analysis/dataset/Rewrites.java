package dev.ringmark.analysis.dataset;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The new versions of the earlier files from which a batch took rows. They wait among the records until the batch counts,
 * so the next export can finish what a killed one began.
 */
record Rewrites(Path root, Path records) {
    void keep(int batch, Path draft) throws IOException {
        if (Files.isDirectory(draft)) {
            PrivateFiles.syncTree(draft);
            PrivateFiles.rename(draft, directoryOf(batch));
        }
    }

    void apply(int batch) throws IOException {
        Path directory = directoryOf(batch);
        if (!Files.isDirectory(directory)) {
            return;
        }
        List<Path> files;
        try (Stream<Path> all = Files.walk(directory)) {
            files = all.filter(Files::isRegularFile).toList();
        }
        for (Path file : files) {
            Path target = root.resolve(directory.relativize(file));
            // What the user has deleted does not come back.
            if (Files.exists(target)) {
                if (Files.size(file) == 0) {
                    Files.delete(target);
                } else {
                    PrivateFiles.rename(file, target);
                }
                PrivateFiles.syncNamesIn(target.resolveSibling(""));
            }
        }
        discard(batch);
    }

    void discard(int batch) throws IOException {
        PrivateFiles.deleteTree(directoryOf(batch));
    }

    private Path directoryOf(int batch) {
        return records.resolve("rewrites-" + batch);
    }
}
