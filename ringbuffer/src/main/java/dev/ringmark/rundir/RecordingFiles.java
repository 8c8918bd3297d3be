package dev.ringmark.rundir;

import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** The directory of one recording in one instance: its description, its catalog of event types, and its rings. */
public final class RecordingFiles {
    static final String PREFIX = "recording-";

    private static final String INFO = "info";
    private static final String CATALOG = "catalog";
    private static final String RINGS = "rings";
    private static final int FILL_BYTES = 64 << 10;

    private final Path path;
    private final RecordingInfo info;
    private final RingFile rings;

    private RecordingFiles(Path path, RecordingInfo info, RingFile rings) {
        this.path = path;
        this.info = info;
        this.rings = rings;
    }

    /** The directory gets its name only once it is whole. */
    static RecordingFiles create(Path path, RecordingInfo info, RingPlan plan, long startTimeNs) throws IOException {
        Path draft = PrivateFiles.draftOf(path);
        try {
            PrivateFiles.createDirectory(draft);
            PrivateFiles.replace(draft.resolve(INFO), info.toEntry().toText());
            PrivateFiles.create(draft.resolve(CATALOG)).close();
            RingFile rings = RingFile.format(allocate(draft.resolve(RINGS), plan.fileBytes()), plan, startTimeNs);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            return new RecordingFiles(path, info, rings);
        } catch (IOException e) {
            PrivateFiles.deleteTree(draft);
            throw e;
        }
    }

    static RecordingFiles open(Path path) throws IOException {
        try {
            RecordingInfo info = RecordingInfo.from(Entry.read(path.resolve(INFO)));
            try (FileChannel file = openForWriting(path.resolve(RINGS))) {
                long bytes = Math.min(file.size(), Integer.MAX_VALUE);
                return new RecordingFiles(
                        path, info, RingFile.attach(file.map(FileChannel.MapMode.READ_WRITE, 0, bytes)));
            }
        } catch (IOException e) {
            throw new IOException("cannot read the rings in " + path + ": " + PrivateFiles.describe(e), e);
        }
    }

    public Path path() {
        return path;
    }

    public RecordingInfo info() {
        return info;
    }

    public RingFile rings() {
        return rings;
    }

    public Catalog catalog() {
        return new Catalog(path.resolve(CATALOG), rings);
    }

    /**
     * Frees the memory, once the rings are closed or their service is dead. A mapping lasts until it is collected and
     * would keep a deleted file's pages, so the rings are cut off first, unless a writer may still touch them.
     */
    public void remove() throws IOException {
        try {
            if (!rings.wasClosedWithWriter()) {
                try (FileChannel file = openForWriting(path.resolve(RINGS))) {
                    file.truncate(RingFile.HEADER_BYTES);
                } catch (NoSuchFileException alreadyGone) {
                    // Someone cleaned the run directory. The mapping kept the recording going.
                }
            }
        } finally {
            PrivateFiles.deleteTree(path);
        }
    }

    static FileChannel openForWriting(Path file) throws IOException {
        return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }

    /** Writes every page: touching a hole in a mapped file kills the process when the file system is full. */
    private static MappedByteBuffer allocate(Path path, int bytes) throws IOException {
        try (FileChannel file = PrivateFiles.create(path)) {
            ByteBuffer zeros = ByteBuffer.allocate(FILL_BYTES);
            for (int filled = 0; filled < bytes; filled += FILL_BYTES) {
                PrivateFiles.writeFully(file, zeros.clear().limit(Math.min(FILL_BYTES, bytes - filled)), filled);
            }
            // Loaded now, so that writers take no page faults on their first lap.
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes).load();
        }
    }
}
