package dev.ringmark.consumer;

import dev.ringmark.rundir.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A stream's file, made on first use. It only ever ends with a whole packet, since readers refuse anything else. */
public final class StreamFile implements AutoCloseable {
    private final Path path;
    private @Nullable FileChannel channel;
    private @Nullable FileChannel direct;
    private long bytes;

    /** Goes on after the bytes that the file has. With none, it must not exist. */
    public StreamFile(Path path, long bytes) {
        this.path = path;
        this.bytes = bytes;
    }

    /** Appends all of the parts, and returns their size; or none if it throws. */
    public long append(ByteBuffer... parts) throws IOException {
        long appended = 0;
        try {
            FileChannel file = open().position(bytes);
            while (parts[parts.length - 1].hasRemaining()) {
                appended += file.write(parts);
            }
        } catch (IOException e) {
            takeBack(e);
            throw new IOException(path + ": " + PrivateFiles.describe(e), e);
        }
        bytes += appended;
        return appended;
    }

    /** The same past the page cache, for whole blocks at a block boundary. */
    long appendDirectly(ByteBuffer blocks, OpenOption option) throws IOException {
        int appended = blocks.remaining();
        try {
            open();
            if (direct == null || !direct.isOpen()) {
                direct = FileChannel.open(path, StandardOpenOption.WRITE, option);
            }
            while (blocks.hasRemaining()) {
                direct.write(blocks, bytes + blocks.position());
            }
        } catch (IOException e) {
            takeBack(e);
            throw e;
        }
        bytes += appended;
        return appended;
    }

    /** What would be left of the last block after that many more bytes. */
    int bytesToBlockEnd(long moreBytes) {
        return Math.floorMod(-(bytes + moreBytes), DirectWrites.BLOCK_BYTES);
    }

    @Override
    public void close() throws IOException {
        try {
            if (direct != null) {
                direct.close();
            }
        } finally {
            if (channel != null) {
                channel.close();
            }
        }
    }

    private FileChannel open() throws IOException {
        if (channel == null && bytes == 0) {
            channel = PrivateFiles.create(path);
        } else if (channel == null || !channel.isOpen()) {
            // An interrupt closes a channel, and some services interrupt every thread that they can find.
            channel = FileChannel.open(path, StandardOpenOption.WRITE).truncate(bytes);
        }
        return channel;
    }

    private void takeBack(IOException failure) {
        Thread.interrupted();
        try {
            if (channel != null) {
                open().truncate(bytes);
            }
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }
}
