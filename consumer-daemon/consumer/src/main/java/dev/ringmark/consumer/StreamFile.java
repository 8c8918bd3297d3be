package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.consumer.zstd.Frames;
import dev.ringmark.format.FrameTrailer;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * A stream's file, created on first use. It always ends with a whole packet, since readers reject anything else. It is
 * opened for each write, so hundreds of rings hold no descriptors, and nothing is written to a deleted file.
 */
public final class StreamFile {
    private final Path path;
    private volatile long bytes;
    private volatile boolean exists;
    private volatile boolean wasReplaced;

    /** Whether a failed write may have left a partial packet. */
    private boolean hasRemnant;

    /** What a compressed file decompresses to. */
    private long contentBytes;

    /** For a file that does not exist yet. */
    public StreamFile(Path path) {
        this.path = path;
    }

    /** Goes on after that tail. */
    public StreamFile(StreamTail tail) {
        path = tail.file();
        bytes = tail.fileBytes();
        contentBytes = tail.contentBytes();
        exists = true;
    }

    /** A new file for the stream of that name. Losses are never compressed, since they come one at a time. */
    public static StreamFile create(Path directory, String stream, boolean compress) {
        boolean isCompressed = compress && CtfDirectory.isEventStream(stream);
        return new StreamFile(directory.resolve(isCompressed ? stream + FrameTrailer.FILE_SUFFIX : stream));
    }

    public Path path() {
        return path;
    }

    /** If so, it takes only {@link #appendFrames}. */
    public boolean isCompressed() {
        return path.toString().endsWith(FrameTrailer.FILE_SUFFIX);
    }

    /** Like {@link #append}, for the whole packets that {@link Frames} takes. */
    public long appendFrames(Compressor compressor, ByteBuffer... packets) throws IOException {
        Frames frames = new Frames(compressor, bytes, contentBytes, packets);
        long appended = append(frames.parts());
        contentBytes = frames.contentEnd();
        return appended;
    }

    /** Appends all of the parts and returns their size. If it throws, nothing is appended. */
    public long append(ByteBuffer... parts) throws IOException {
        try {
            return append(LinkOption.NOFOLLOW_LINKS, parts);
        } catch (IOException e) {
            throw new IOException(path + ": " + PrivateFiles.describe(e), e);
        }
    }

    /** The same with an extra open option, such as O_DIRECT. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes at a time.
    long append(OpenOption option, ByteBuffer... parts) throws IOException {
        long appended = 0;
        try (FileChannel file = open(option)) {
            hasRemnant = true;
            file.position(bytes);
            while (parts[parts.length - 1].hasRemaining()) {
                appended += file.write(parts);
            }
        } catch (IOException e) {
            takeBack(e);
            throw e;
        }
        bytes += appended;
        hasRemnant = false;
        return appended;
    }

    /** The padding needed to reach a block boundary after that many more bytes. */
    int bytesToBlockEnd(long moreBytes) {
        return Math.floorMod(-(bytes + moreBytes), DirectWrites.BLOCK_BYTES);
    }

    /** False if the file was deleted, moved, truncated or replaced externally. For any thread. */
    boolean isIntact() throws IOException {
        long expected = bytes;
        if (!exists) {
            return true;
        }
        BasicFileAttributes found = PrivateFiles.attributesOf(path);
        return found != null && found.size() >= expected && !wasReplaced;
    }

    private FileChannel open(OpenOption option) throws IOException {
        if (!exists) {
            FileChannel created = PrivateFiles.create(path);
            exists = true;
            created.close();
        }
        FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS, option);
        try {
            if (hasRemnant) {
                file.truncate(bytes);
                hasRemnant = false;
            }
            if (file.size() != bytes) {
                wasReplaced = true;
                throw new IOException("something else has changed it");
            }
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    private void takeBack(IOException failure) {
        // An interrupt closes a channel, and some services interrupt every thread that they can find.
        Thread.interrupted();
        try {
            if (hasRemnant) {
                open(LinkOption.NOFOLLOW_LINKS).close();
            }
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }
}
