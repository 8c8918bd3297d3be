package dev.ringmark.os;

import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * Polls a directory's modification time, with one {@code stat} a call, to tell when to reread it. It avoids inotify,
 * which allows each user few instances, needs a thread that delays the JVM's exit, and misses changes on some shared
 * volumes.
 */
public final class DirectoryWatch {
    /** Two changes this close together may leave the same time stamp. */
    private static final long SAME_STAMP_NS = TimeUnit.MILLISECONDS.toNanos(60);

    /** The same on file systems whose stamps are whole seconds. */
    private static final long COARSE_NS = TimeUnit.MILLISECONDS.toNanos(2100);

    private static final long DEFAULT_PERIOD_NS = TimeUnit.SECONDS.toNanos(5);

    private final File directory;
    private final long periodNs;
    private long stampMs = -1;
    private long changedNs;
    private long readNs;

    public DirectoryWatch(Path directory) {
        this(directory, DEFAULT_PERIOD_NS);
    }

    /** It is also due once in each period, to catch changes that leave the modification time as it is. */
    public DirectoryWatch(Path directory, long periodNs) {
        this.directory = directory.toFile();
        this.periodNs = periodNs;
    }

    public boolean isDue() {
        long nowNs = System.nanoTime();
        long stamp = directory.lastModified();
        boolean changed = stamp != stampMs;
        if (changed) {
            stampMs = stamp;
            changedNs = nowNs;
        }
        boolean coarseTickPassed = readNs - changedNs < COARSE_NS && nowNs - changedNs >= COARSE_NS;
        boolean due = changed || readNs - changedNs < SAME_STAMP_NS || coarseTickPassed || nowNs - readNs >= periodNs;
        if (due) {
            readNs = nowNs;
        }
        return due;
    }
}
