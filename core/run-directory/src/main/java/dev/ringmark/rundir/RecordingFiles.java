package dev.ringmark.rundir;

import dev.ringmark.os.OperatingSystem;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.os.ProcessState;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import java.io.File;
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

/** One recording in one instance, with its rings mapped. */
public final class RecordingFiles {
    /** Loaded eagerly, because an application server may close the class loader before the rings are removed. */
    static final Class<?> NEEDED_LATER = ProcessState.class;

    private static final int FILL_BYTES = 64 << 10;

    private final RecordingDirectory directory;
    private final RecordingInfo info;
    private final RingFile rings;
    private final File ringPath;

    private RecordingFiles(RecordingDirectory directory, RecordingInfo info, RingFile rings) {
        this.directory = directory;
        this.info = info;
        this.rings = rings;
        ringPath = directory.path().resolve(RecordingDirectory.RINGS).toFile();
    }

    /** The directory is renamed into place only once it is complete. */
    static RecordingFiles create(RecordingDirectory directory, RecordingInfo info, RingPlan plan, long startTimeNs)
            throws IOException {
        Path draft = PrivateFiles.draftOf(directory.path());
        try {
            PrivateFiles.createDirectory(draft);
            PrivateFiles.replace(
                    draft.resolve(RecordingDirectory.INFO), info.toEntry().toText());
            PrivateFiles.create(draft.resolve(RecordingDirectory.CATALOG)).close();
            if (OperatingSystem.isWindows()) {
                return renameAndMap(draft, directory, plan, startTimeNs);
            }
            MappedByteBuffer memory = allocate(draft.resolve(RecordingDirectory.RINGS), plan.fileBytes());
            RingFile rings = RingFile.format(memory, plan, startTimeNs);
            Files.move(draft, directory.path(), StandardCopyOption.ATOMIC_MOVE);
            return new RecordingFiles(directory, info, rings);
        } catch (IOException e) {
            PrivateFiles.deleteTree(draft);
            throw e;
        }
    }

    /** Windows renames no directory with a mapped file, so the header goes in by a plain write. */
    private static RecordingFiles renameAndMap(
            Path draft, RecordingDirectory directory, RingPlan plan, long startTimeNs) throws IOException {
        ByteBuffer header = ByteBuffer.allocateDirect(RingFile.HEADER_BYTES);
        var unused = RingFile.format(header, plan, startTimeNs);
        try (FileChannel file = PrivateFiles.create(draft.resolve(RecordingDirectory.RINGS))) {
            fillWithZeros(file, plan.fileBytes());
            PrivateFiles.writeFully(file, header, 0);
        }
        PrivateFiles.rename(draft, directory.path());
        try {
            return open(directory);
        } catch (IOException e) {
            directory.delete();
            throw e;
        }
    }

    static RecordingFiles open(RecordingDirectory directory) throws IOException {
        try {
            RecordingInfo info = directory.info();
            try (FileChannel file = openForWriting(directory.path().resolve(RecordingDirectory.RINGS))) {
                long bytes = Math.min(file.size(), Integer.MAX_VALUE);
                return new RecordingFiles(
                        directory, info, RingFile.attach(file.map(FileChannel.MapMode.READ_WRITE, 0, bytes)));
            }
        } catch (IOException e) {
            throw new IOException("cannot read the rings in " + directory.path() + ": " + PrivateFiles.describe(e), e);
        }
    }

    public RecordingDirectory directory() {
        return directory;
    }

    public Path path() {
        return directory.path();
    }

    public RecordingInfo info() {
        return info;
    }

    public RingFile rings() {
        return rings;
    }

    public Catalog catalog() {
        return new Catalog(path().resolve(RecordingDirectory.CATALOG), rings);
    }

    /**
     * Throws if the ring file was overwritten, or truncated, after which touching the mapping raises SIGBUS. A file
     * that was only deleted passes.
     */
    public void checkIntact() throws IOException {
        long bytes = ringPath.length();
        if (bytes == 0 && !ringPath.exists() && rings.wasRemoved()) {
            throw new IOException("the recording has ended");
        }
        if (bytes < rings.plan().fileBytes() && ringPath.exists()) {
            throw new IOException(ringPath + " was cut short to " + bytes + " of "
                    + rings.plan().fileBytes() + " bytes");
        }
        if (!rings.hasMagic()) {
            throw new IOException(ringPath + " was overwritten with something else");
        }
    }

    /**
     * Frees the memory, once the rings are closed or their service is dead. A mapping lasts until it is garbage
     * collected and would pin a deleted file's pages, so the file is also truncated to its header, unless a writer may
     * still touch the rings.
     */
    public void remove() throws IOException {
        boolean inUse = rings.wasClosedWithWriter();
        ProcessState writers = rings.isClosed()
                ? ProcessState.GONE
                : ProcessState.of(info.origin().process());
        if (writers != ProcessState.GONE) {
            rings.abandon();
        }
        rings.publishRemoved();
        if (OperatingSystem.isWindows()) {
            // It truncates no mapped file.
            directory.delete();
            return;
        }
        try (FileChannel file = openForWriting(ringPath.toPath())) {
            directory.delete();
            if (!inUse && writers != ProcessState.RUNNING) {
                file.truncate(RingFile.HEADER_BYTES);
            }
            if (writers == ProcessState.UNKNOWN) {
                // The service may not be dead. Restoring the length gives it zero pages instead of a SIGBUS.
                file.write(ByteBuffer.allocate(1), rings.plan().fileBytes() - 1L);
            }
        } catch (NoSuchFileException alreadyGone) {
            directory.delete();
        }
    }

    static FileChannel openForWriting(Path file) throws IOException {
        return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }

    /** Writes every page: touching a hole in a mapped file kills the process when the file system is full. */
    private static MappedByteBuffer allocate(Path path, int bytes) throws IOException {
        try (FileChannel file = PrivateFiles.create(path)) {
            fillWithZeros(file, bytes);
            // Prefaulted, so that writers take no page faults on their first pass through a ring.
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes).load();
        }
    }

    private static void fillWithZeros(FileChannel file, int bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(FILL_BYTES);
        for (int filled = 0; filled < bytes; filled += FILL_BYTES) {
            PrivateFiles.writeFully(file, zeros.clear().limit(Math.min(FILL_BYTES, bytes - filled)), filled);
        }
    }
}
