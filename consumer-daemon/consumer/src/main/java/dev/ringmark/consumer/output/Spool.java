package dev.ringmark.consumer.output;

import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.ByteSizes;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An output directory that buffers traces for a relay. Trace writers cut their chunks into small parts, which a sender
 * deletes once the relay has them. While it is full, packets stay in the rings.
 */
public final class Spool {
    /** The properties file that makes a directory a spool. */
    public static final String SETTINGS = ".spool";

    /** Marks a trace that the relay refuses. Such traces may use half of the spool in total, so others go on. */
    public static final String REFUSED = ".refused";

    /**
     * A file in a trace's directory, with the number of the last part at which the relay wanted a new chunk. It is
     * named like a chunk's draft, so that a consumer that resumes the trace deletes it.
     */
    private static final String CHUNK_WANTED = ".chunk-wanted";

    public static final String LIMIT_KEY = "spool-size";
    public static final String RELAY_KEY = "to";

    private static final int MAX_SETTINGS_BYTES = 64 << 10;
    private static final int MAX_NUMBER_BYTES = 16;
    private static final int PARTS = 8;
    private static final long MAX_PART_BYTES = 8 << 20;

    /** Other processes may add and delete too. */
    private static final long MEASURE_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(200);

    /** The writers and the sender in one process share a count. */
    private static final Map<Path, Spool> OPEN = new ConcurrentHashMap<>();

    private final Path path;
    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong measuredNs = new AtomicLong(System.nanoTime());
    private volatile @Nullable Thread sender;

    /** The refused traces, once they have used up their half. */
    private volatile Set<Path> stopped = Set.of();

    private Spool(Path path, long limitBytes) throws IOException {
        this.path = path;
        this.limitBytes = limitBytes;
        usedBytes.set(measure());
    }

    /** Null for an ordinary output directory. */
    public static @Nullable Spool at(Path output) throws IOException {
        if (!isSpool(output)) {
            return null;
        }
        try {
            Spool spool = new Spool(output, Long.parseLong(settingsOf(output).getProperty(LIMIT_KEY, "")));
            Spool earlier = OPEN.putIfAbsent(output, spool);
            return earlier == null ? spool : earlier;
        } catch (NumberFormatException e) {
            throw new IOException(output.resolve(SETTINGS) + " has no " + LIMIT_KEY, e);
        }
    }

    public static boolean isRefused(Path trace) {
        return Files.exists(trace.resolve(REFUSED));
    }

    /** Asks the trace's consumer to end the chunk that has this part. */
    public static void askForChunk(Path trace, int part) throws IOException {
        PrivateFiles.replace(trace.resolve(CHUNK_WANTED), Integer.toString(part));
    }

    /** Whether {@link #askForChunk} has named that part or a later one. */
    public static boolean isChunkWanted(Path trace, int firstPart) {
        Path file = trace.resolve(CHUNK_WANTED);
        try {
            return Files.exists(file) && Integer.parseInt(PrivateFiles.readText(file, MAX_NUMBER_BYTES)) >= firstPart;
        } catch (IOException | NumberFormatException unreadable) {
            // The relay asks again with the next part.
            return false;
        }
    }

    public static boolean isSpool(Path output) {
        return Files.isRegularFile(output.resolve(SETTINGS));
    }

    public static Properties settingsOf(Path spool) throws IOException {
        Properties settings = new Properties();
        try {
            settings.load(new StringReader(PrivateFiles.readText(spool.resolve(SETTINGS), MAX_SETTINGS_BYTES)));
        } catch (IllegalArgumentException e) {
            throw new IOException(spool.resolve(SETTINGS) + " is damaged: " + e.getMessage(), e);
        }
        return settings;
    }

    /** The relay that a spool, or a trace or a snapshot in one, is meant for. Null for any other directory. */
    public static @Nullable String relayOf(Path directory) {
        Path above = directory;
        for (int level = 0; level < 3 && above != null; level++, above = above.getParent()) {
            try {
                if (isSpool(above)) {
                    return settingsOf(above).getProperty(RELAY_KEY);
                }
            } catch (IOException justDeleted) {
                return null;
            }
        }
        return null;
    }

    public Path path() {
        return path;
    }

    public long limitBytes() {
        return limitBytes;
    }

    /** Rises whenever this process has written to it. */
    public long writes() {
        return writes.get();
    }

    /** That thread is unparked whenever this process has finished a part or a snapshot. */
    public void wake(Thread thread) {
        sender = thread;
    }

    public void freed(long bytes) {
        usedBytes.addAndGet(-bytes);
    }

    /** Call it once the directory is deleted. */
    public void forget() {
        OPEN.remove(path);
    }

    /** What counts against the limit. The metadata of an open part does not, since sending cannot free it. */
    public long measure() throws IOException {
        long bytes = 0;
        long refusedBytes = 0;
        Set<Path> refused = new HashSet<>();
        for (Path trace : PrivateFiles.list(path)) {
            long before = bytes;
            List<CtfDirectory> ctfDirectories = Files.isDirectory(trace) ? CtfDirectory.listIn(trace) : List.of();
            for (int i = 0; i < ctfDirectories.size(); i++) {
                CtfDirectory ctf = ctfDirectories.get(i);
                boolean open = ctf.isChunk() && i == ctfDirectories.size() - 1;
                for (Path file : open ? ctf.streams() : ctf.ownFiles()) {
                    bytes += PrivateFiles.sizeOf(file);
                }
            }
            if (bytes > before && isRefused(trace)) {
                refusedBytes += bytes - before;
                refused.add(trace);
            }
        }
        stopped = refusedBytes >= limitBytes / 2 ? refused : Set.of();
        return bytes - Math.max(0, refusedBytes - limitBytes / 2);
    }

    /** Whether it is over half full. Sending must then not wait for the relay to compress. */
    public boolean isFillingUp() {
        return usedBytes.get() > limitBytes / 2;
    }

    public long partBytes() {
        return Math.min(limitBytes / PARTS, MAX_PART_BYTES);
    }

    public void added(long bytes) {
        usedBytes.addAndGet(bytes);
        writes.incrementAndGet();
    }

    public void finishedCtfDirectory(long uncountedBytes) {
        added(uncountedBytes);
        LockSupport.unpark(sender);
    }

    public boolean isFull(Path trace, long bytesPastLimit) {
        long nowNs = System.nanoTime();
        long lastNs = measuredNs.get();
        if (nowNs - lastNs >= MEASURE_PERIOD_NS && measuredNs.compareAndSet(lastNs, nowNs)) {
            try {
                usedBytes.set(measure());
            } catch (IOException unreadable) {
                // Keeps the running count. The next write reports the cause.
            }
        }
        return usedBytes.get() - bytesPastLimit >= limitBytes || stopped.contains(trace);
    }

    public void checkRoom(Path trace, long bytesPastLimit) throws IOException {
        if (isFull(trace, bytesPastLimit)) {
            throw new IOException("the spool " + path + " is full at " + ByteSizes.format(limitBytes));
        }
    }
}
