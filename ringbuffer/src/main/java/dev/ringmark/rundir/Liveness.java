package dev.ringmark.rundir;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;

/** Tells whether an instance lives. It keeps the lock's file open, so that deleting the file is not taken for death. */
public final class Liveness implements AutoCloseable {
    private final FileChannel lockFile;

    Liveness(FileChannel lockFile) {
        this.lockFile = lockFile;
    }

    public boolean isAlive() throws IOException {
        // Java throws if two threads try a lock on one file at once.
        synchronized (FileLocks.JVM_WIDE) {
            try (FileLock lock = lockFile.tryLock(0, Long.MAX_VALUE, true)) {
                return lock == null;
            }
        }
    }

    @Override
    public void close() throws IOException {
        lockFile.close();
    }
}
