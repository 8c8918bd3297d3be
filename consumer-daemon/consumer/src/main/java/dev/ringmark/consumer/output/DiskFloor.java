package dev.ringmark.consumer.output;

import dev.ringmark.options.MinFree;
import dev.ringmark.ring.ByteSizes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps writers from taking the last of a file system, which the service may need. For any thread. */
public final class DiskFloor {
    /** Others write and delete too. */
    private static final long MEASURE_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long UNLIMITED = Long.MAX_VALUE / 2;

    private final Path directory;
    private final MinFree minFree;
    private final AtomicLong roomBytes = new AtomicLong();
    private final AtomicLong measuredNs = new AtomicLong(System.nanoTime() - MEASURE_PERIOD_NS);

    public DiskFloor(Path directory, MinFree minFree) {
        this.directory = directory;
        this.minFree = minFree;
    }

    /** Throws, with the figures, if the floor is reached. */
    public void check() throws IOException {
        if (room() <= 0 && measure() <= 0) {
            File file = directory.toFile();
            throw new IOException("the disk is down to the " + ByteSizes.format(minFree.bytesOf(file.getTotalSpace()))
                    + " that min-free leaves to others");
        }
    }

    /** For bytes that were written. */
    public void count(long bytes) {
        roomBytes.addAndGet(-bytes);
    }

    /** The bytes until the floor; none or fewer once it is reached. */
    public long room() {
        long nowNs = System.nanoTime();
        long lastNs = measuredNs.get();
        return nowNs - lastNs >= MEASURE_PERIOD_NS && measuredNs.compareAndSet(lastNs, nowNs)
                ? measure()
                : roomBytes.get();
    }

    /** The same at this moment. */
    long measure() {
        File file = directory.toFile();
        // A file system without a limit has a size of zero, and so has a directory that is gone.
        long floorBytes = minFree.bytesOf(file.getTotalSpace());
        long room = floorBytes == 0 ? UNLIMITED : file.getUsableSpace() - floorBytes;
        roomBytes.set(room);
        return room;
    }
}
