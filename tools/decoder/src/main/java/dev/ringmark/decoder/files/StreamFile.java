package dev.ringmark.decoder.files;

import dev.ringmark.format.FrameTrailer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;

/**
 * A stream file and its size when found. Later data may use event types that the metadata lacked when it was read.
 *
 * @param bytes the size of the stream, which all positions refer to
 * @param fileBytes the size on disk, which differs if it is compressed
 */
public record StreamFile(Path path, long bytes, long fileBytes) {
    /** A compressed file that ends in part of a frame gets one byte for that, so that its last packet is cut off. */
    public static StreamFile of(Path path, long fileBytes) throws IOException {
        if (!isCompressed(path)) {
            return new StreamFile(path, fileBytes, fileBytes);
        }
        try (FileChannel file = FileChannel.open(path)) {
            FrameTrailer last = FrameTrailer.last(file, fileBytes);
            long wholeBytes = last == null ? 0 : last.end();
            return new StreamFile(
                    path, (last == null ? 0 : last.contentEnd()) + Long.signum(fileBytes - wholeBytes), fileBytes);
        }
    }

    /** Whether {@code zstd -d} has made that file of one that is still beside it. */
    public static boolean isDecompressedCopy(Path file, Set<Path> siblings) {
        return siblings.contains(file.resolveSibling(file.getFileName() + FrameTrailer.FILE_SUFFIX));
    }

    public boolean isCompressed() {
        return isCompressed(path);
    }

    /** The file's name once it is decompressed. */
    public String streamName() {
        String name = path.getFileName().toString();
        return isCompressed() ? name.substring(0, name.length() - FrameTrailer.FILE_SUFFIX.length()) : name;
    }

    /** Adds to a packet's problem what it means in a compressed file. */
    public String explain(String problem) {
        if (!isCompressed()) {
            return problem;
        }
        return bytes == 1
                ? "it has no whole frame of Ringmark's; if another program compressed it, run 'zstd -d --rm' on it"
                : "the zstd frame at this offset of the decompressed stream is damaged: " + problem;
    }

    private static boolean isCompressed(Path path) {
        return path.toString().endsWith(FrameTrailer.FILE_SUFFIX);
    }
}
