package dev.ringmark.consumer.output;

import dev.ringmark.options.MinFree;
import dev.ringmark.ring.ByteSizes;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Enforces {@code min-free}, so that traces do not fill a file system that the service may need. Thread-safe. */
public final class DiskFloor {
    /** Measured periodically, since other processes write and delete too. */
    private static final long MEASURE_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long UNLIMITED = Long.MAX_VALUE / 2;

    private final Path directory;
    private final MinFree minFree;
    private final AtomicLong roomBytes = new AtomicLong();
    private final AtomicLong measuredNs = new AtomicLong(System.nanoTime() - MEASURE_PERIOD_NS);

    private volatile long floorBytes;

    public DiskFloor(Path directory, MinFree minFree) {
        this.directory = directory;
        this.minFree = minFree;
    }

    /** Throws, with the figures, if free space is down to the minimum. */
    public void check() throws IOException {
        if (room() <= 0 && measure() <= 0) {
            throw new IOException(
                    "the disk is down to the " + ByteSizes.format(floorBytes) + " that min-free leaves to others");
        }
    }

    /** For bytes that were written. */
    public void count(long bytes) {
        roomBytes.addAndGet(-bytes);
    }

    /** The bytes that may still be written, from a recent measurement; zero or negative at the minimum. */
    public long room() {
        long nowNs = System.nanoTime();
        long lastNs = measuredNs.get();
        return nowNs - lastNs >= MEASURE_PERIOD_NS && measuredNs.compareAndSet(lastNs, nowNs)
                ? measure()
                : roomBytes.get();
    }

    /** Like {@link #room}, but measured now. */
    long measure() {
        File file = directory.toFile();
        long totalBytes = file.getTotalSpace();
        long usableBytes = file.getUsableSpace();
        if (totalBytes == 0) {
            // File fails on a name that the locale cannot encode. FileStore is slow and needs the mount table.
            try {
                FileStore store = Files.getFileStore(directory);
                totalBytes = store.getTotalSpace();
                usableBytes = store.getUsableSpace();
            } catch (IOException gone) {
                // It keeps a size of zero, like a file system without a limit.
            }
        }
        long floor = minFree.bytesOf(totalBytes);
        long room = floor == 0 ? UNLIMITED : usableBytes - floor;
        floorBytes = floor;
        roomBytes.set(room);
        return room;
    }
}
