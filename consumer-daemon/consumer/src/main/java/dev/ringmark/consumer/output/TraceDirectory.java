package dev.ringmark.consumer.output;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The directory that one recording of one instance writes, locked until it is closed. */
public final class TraceDirectory implements AutoCloseable {
    public static final String LOCK = ".lock";
    static final String SUMMARY = "summary.txt";

    /** The file that names the trace's family, which shares limits. Retention ignores a directory without it. */
    static final String FAMILY = ".family";

    /**
     * A file that reserves space for the loss streams and the summary, so that losses are recorded even on a full disk.
     * While it exists the trace is unfinished, and its last chunk may end in half a packet.
     */
    public static final String RESERVE = ".reserve";

    /** At a relay, the file that identifies the token with which the trace was sent. */
    public static final String OWNER = ".owner";

    private static final int RESERVE_BYTES = 64 << 10;
    private static final int MAX_SERVICE_CHARS = 48;
    private static final int ID_CHARS = 8;
    private static final int LOCK_ATTEMPTS = 3;

    /** Retention and repair hold the lock briefly. */
    private static final long LOCK_WAIT_NS = TimeUnit.SECONDS.toNanos(5);

    private final Path path;
    private final @Nullable String family;
    private FileLocks.Held lock;
    private volatile boolean isNameSynced;

    private TraceDirectory(Path path, @Nullable String family, FileLocks.Held lock) {
        this.path = path;
        this.family = family;
        this.lock = lock;
    }

    /** Creates it, or reopens what an earlier consumer left. */
    public static TraceDirectory open(Path output, RecordingFiles recording) throws IOException {
        OutputDirectory.prepare(output);
        RecordingInfo info = recording.info();
        return open(pathFor(output, recording), info.options().storage().hasRetention() ? info.family() : null);
    }

    /** The same by its path. Without a family, retention leaves it alone. */
    public static TraceDirectory open(Path path, @Nullable String family) throws IOException {
        FileLocks.Held lock = createAndLock(path);
        try {
            TraceDirectory trace = new TraceDirectory(path, family, lock);
            trace.restore();
            deleteDrafts(path);
            return trace;
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    /** The service chose its own name, so only plain characters of it reach the path. */
    public static Path pathFor(Path output, RecordingFiles recording) {
        RecordingInfo info = recording.info();
        StringBuilder name = new StringBuilder();
        String service = info.origin().service();
        for (int i = 0; i < Math.min(service.length(), MAX_SERVICE_CHARS); i++) {
            char c = service.charAt(i);
            name.append((c < 0x80 && Character.isLetterOrDigit(c)) || (c == '-' && i > 0) ? c : '_');
        }
        Instant start = Instant.EPOCH.plusNanos(
                info.origin().epochOffsetNs() + recording.rings().startTimeNs());
        LocalDateTime utc = LocalDateTime.ofInstant(start, ZoneOffset.UTC);
        int day = utc.getYear() * 10_000 + utc.getMonthValue() * 100 + utc.getDayOfMonth();
        int time = utc.getHour() * 10_000 + utc.getMinute() * 100 + utc.getSecond();
        return output.resolve(name + "-" + day + "-" + CtfDirectory.digits(time, 6) + nameEnd(info));
    }

    static String nameEnd(RecordingInfo info) {
        return "-" + info.origin().pid() + "-" + info.traceId().toString().substring(0, ID_CHARS);
    }

    /** Deletes the incomplete chunks and snapshots that a killed consumer left. */
    public static void deleteDrafts(Path directory) throws IOException {
        for (Path entry : PrivateFiles.list(directory)) {
            String name = entry.getFileName().toString();
            if (name.startsWith("." + CtfDirectory.CHUNK) || name.startsWith("." + CtfDirectory.SNAPSHOT)) {
                PrivateFiles.deleteTree(entry);
            }
        }
    }

    public Path path() {
        return path;
    }

    /** Recreates the directory, its lock file and its family file, if they were deleted externally. */
    public void restore() throws IOException {
        if (!Files.exists(path.resolve(LOCK))) {
            lock.close();
            lock = createAndLock(path);
            isNameSynced = false;
        }
        if (family != null && !Files.exists(path.resolve(FAMILY))) {
            PrivateFiles.replace(path.resolve(FAMILY), family);
        }
    }

    /** Runs fsync on its summary and marker files, on the directory itself and, the first time, on its parents. */
    public void sync() throws IOException {
        for (Path each : List.of(path.resolve(FAMILY), path.resolve(OWNER), path.resolve(SUMMARY), path)) {
            PrivateFiles.sync(each);
        }
        if (!isNameSynced) {
            PrivateFiles.syncParents(path);
        }
        isNameSynced = true;
    }

    /** The newest, or null. */
    public @Nullable CtfDirectory lastCtfDirectory() throws IOException {
        List<CtfDirectory> ctfDirectories = CtfDirectory.listIn(path);
        return ctfDirectories.isEmpty() ? null : ctfDirectories.get(ctfDirectories.size() - 1);
    }

    /** Writes the files of a chunk or snapshot into its draft directory. */
    public interface Filler {
        void fill(Path draft) throws IOException;
    }

    /** Creates a chunk or snapshot atomically, by filling a draft directory and renaming it. */
    public CtfDirectory add(boolean chunk, int number, Filler filler) throws IOException {
        CtfDirectory ctf = CtfDirectory.numbered(path, chunk, number);
        try {
            filler.fill(draft(ctf));
            publish(ctf);
            return ctf;
        } finally {
            discard(ctf);
        }
    }

    /** The first step of {@link #add}, for data that arrives in several steps. Returns the directory to fill. */
    public Path draft(CtfDirectory ctf) throws IOException {
        Path draft = PrivateFiles.draftOf(ctf.path());
        PrivateFiles.createDirectories(draft);
        return draft;
    }

    public void publish(CtfDirectory ctf) throws IOException {
        PrivateFiles.rename(PrivateFiles.draftOf(ctf.path()), ctf.path());
    }

    public void discard(CtfDirectory ctf) throws IOException {
        PrivateFiles.deleteTree(PrivateFiles.draftOf(ctf.path()));
    }

    public void takeReserve() throws IOException {
        if (!Files.exists(path.resolve(RESERVE))) {
            PrivateFiles.replace(path.resolve(RESERVE), " ".repeat(RESERVE_BYTES));
        }
    }

    public void freeReserve() throws IOException {
        Files.deleteIfExists(path.resolve(RESERVE));
    }

    public void saveSummary(String line) throws IOException {
        PrivateFiles.replace(path.resolve(SUMMARY), line + "\n");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    /** Retries, since retention may delete a new directory, which has no chunks yet, before it is locked. */
    private static FileLocks.Held createAndLock(Path path) throws IOException {
        if (Files.isSymbolicLink(path)) {
            throw new IOException(path + " is a symbolic link");
        }
        for (int attempt = 1; ; attempt++) {
            try {
                PrivateFiles.createDirectories(path);
                FileLocks.Held lock = FileLocks.hold(path.resolve(LOCK), LOCK_WAIT_NS);
                if (lock == null) {
                    throw new IOException(path + " is locked by another process");
                }
                if (Files.exists(path.resolve(LOCK))) {
                    return lock;
                }
                lock.close();
                throw new NoSuchFileException(path.toString());
            } catch (NoSuchFileException deleted) {
                if (attempt == LOCK_ATTEMPTS) {
                    throw deleted;
                }
            }
        }
    }
}
