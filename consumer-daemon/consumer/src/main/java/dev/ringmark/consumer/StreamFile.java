package dev.ringmark.consumer;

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

    /** Appends after the first {@code bytes} of the file. If that is 0, the file must not exist. */
    public StreamFile(Path path, long bytes) {
        this.path = path;
        this.bytes = bytes;
        exists = bytes > 0;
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
