package dev.ringmark.daemon.view;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A way to run file operations on another process's paths. */
interface FileAccess {
    /** For a process that has this one's user and files. */
    FileAccess DIRECT = new FileAccess() {};

    interface Operation<T extends @Nullable Object> {
        T run() throws IOException;
    }

    default <T extends @Nullable Object> T call(Operation<T> operation) throws IOException {
        return operation.run();
    }

    /** What an operation has to pass to the system for that path of the process. */
    default Path locate(Path path) {
        return path;
    }

    /** Keeps a directory reachable after the process has ended. */
    default void retain(Path directory) throws IOException {}
}
