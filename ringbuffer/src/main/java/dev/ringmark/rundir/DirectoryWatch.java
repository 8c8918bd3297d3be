package dev.ringmark.rundir;

import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * Tells when a directory is worth reading again, for one {@code stat} a call. The kernel's notifications are limited to a
 * few watchers for each user, need a thread that delays a JVM's exit, and miss changes on some shared volumes.
 */
public final class DirectoryWatch {
    /** Two changes this close together may leave the same time stamp. */
    private static final long UNSETTLED_NS = TimeUnit.MILLISECONDS.toNanos(60);

    /** For file systems with coarser stamps, and for what ends without changing the directory. */
    private static final long ANYWAY_NS = TimeUnit.SECONDS.toNanos(5);

    private final File directory;
    private long stampMs = -1;
    private long changedNs;
    private long readNs;

    public DirectoryWatch(Path directory) {
        this.directory = directory.toFile();
    }

    public boolean isDue() {
        long nowNs = System.nanoTime();
        long stamp = directory.lastModified();
        boolean changed = stamp != stampMs;
        if (changed) {
            stampMs = stamp;
            changedNs = nowNs;
        }
        boolean due = changed || readNs - changedNs < UNSETTLED_NS || nowNs - readNs >= ANYWAY_NS;
        if (due) {
            readNs = nowNs;
        }
        return due;
    }
}
