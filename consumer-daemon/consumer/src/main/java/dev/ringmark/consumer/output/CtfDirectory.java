package dev.ringmark.consumer.output;

import dev.ringmark.format.FrameTrailer;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A chunk or a snapshot: a CTF trace in a recording's directory. */
public record CtfDirectory(Path path, boolean isChunk, int number) {
    static final String CHUNK = "chunk-";
    static final String SNAPSHOT = "snapshot-";

    /** A file in a spool's part that continues a chunk. It holds the size of the chunk's earlier parts. */
    public static final String CONTINUES = ".continues";

    /** An empty file in such a part if the service has state dumps, which a chunk that began there would lack. */
    public static final String LACKS_DUMP = ".lacks-dump";

    /** A file in a relay's chunk. It holds the number of the last part that went into the chunk. */
    public static final String RECEIVED = ".received";

    private static final String RING = "ring-";
    private static final Set<String> LOSS_STREAMS = lossStreams();
    private static final int DIGITS = 6;
    private static final int MAX_NUMBER_BYTES = 32;

    /** In the order of their numbers. Symbolic links are ignored. */
    public static List<CtfDirectory> listIn(Path directory) throws IOException {
        SortedMap<Integer, CtfDirectory> ctfDirectories = new TreeMap<>();
        for (Path entry : PrivateFiles.list(directory)) {
            String name = entry.getFileName().toString();
            boolean chunk = name.startsWith(CHUNK);
            int number = chunk || name.startsWith(SNAPSHOT) ? numberIn(name.substring(name.indexOf('-') + 1)) : -1;
            if (number > 0 && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                ctfDirectories.put(number, new CtfDirectory(entry, chunk, number));
            }
        }
        return new ArrayList<>(ctfDirectories.values());
    }

    public static CtfDirectory numbered(Path directory, boolean chunk, int number) {
        return new CtfDirectory(directory.resolve((chunk ? CHUNK : SNAPSHOT) + digits(number, DIGITS)), chunk, number);
    }

    public static String ringStream(int ring) {
        return RING + digits(ring, 3);
    }

    public static String lossStream(LossCause cause) {
        return (cause.isSkip() ? "skipped-" : "lost-") + cause.label();
    }

    /** A number with leading zeros, so that names sort. {@code String.format} would load locale data. */
    static String digits(int number, int width) {
        String plain = Integer.toString(number);
        return "0".repeat(Math.max(0, width - plain.length())) + plain;
    }

    public Path metadata() {
        return path.resolve(TraceMetadata.FILE_NAME);
    }

    /** The stream files that Ringmark wrote, ignoring any other file. */
    public List<Path> streams() throws IOException {
        List<Path> streams = new ArrayList<>();
        for (Path entry : PrivateFiles.list(path)) {
            if (isStream(streamOf(entry)) && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                streams.add(entry);
            }
        }
        return streams;
    }

    /** The metadata comes first, so that an interrupted deletion never leaves what looks like a complete trace. */
    public List<Path> ownFiles() throws IOException {
        List<Path> files = streams();
        for (Path file : List.of(
                path.resolve(CONTINUES),
                path.resolve(LACKS_DUMP),
                path.resolve(RECEIVED),
                PrivateFiles.draftOf(metadata()),
                metadata())) {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                files.add(0, file);
            }
        }
        return files;
    }

    public long bytes() throws IOException {
        long bytes = 0;
        for (Path file : ownFiles()) {
            bytes += PrivateFiles.sizeOf(file);
        }
        return bytes;
    }

    /** Runs fsync on its files and on itself. Its own name is durable only once the parent is synced too. */
    public void sync() throws IOException {
        for (Path file : ownFiles()) {
            PrivateFiles.sync(file);
        }
        PrivateFiles.sync(path);
    }

    /** The size of the chunk's earlier parts; 0 unless it is a spool's part that continues a chunk. */
    public long carriedBytes() throws IOException {
        return numberInFile(CONTINUES);
    }

    /** 0 unless a relay wrote it. */
    public long lastPart() throws IOException {
        return numberInFile(RECEIVED);
    }

    private long numberInFile(String name) throws IOException {
        try {
            return Long.parseLong(
                    PrivateFiles.readText(path.resolve(name), MAX_NUMBER_BYTES).strip());
        } catch (NoSuchFileException absent) {
            return 0;
        } catch (NumberFormatException e) {
            throw new IOException(path.resolve(name) + " holds no number", e);
        }
    }

    /** The name of the stream in a file, which may be compressed. */
    public static String streamOf(Path file) {
        String name = file.getFileName().toString();
        boolean isCompressed = isEventStream(name) && name.endsWith(FrameTrailer.FILE_SUFFIX);
        return isCompressed ? name.substring(0, name.length() - FrameTrailer.FILE_SUFFIX.length()) : name;
    }

    public static boolean isEventStream(String stream) {
        return stream.startsWith(RING);
    }

    public static boolean isStream(String name) {
        if (!isEventStream(name)) {
            return LOSS_STREAMS.contains(name);
        }
        String digits = name.substring(RING.length());
        int ring = numberIn(digits);
        return ring >= 0 && ring < RingPlan.MAX_RINGS && digits.equals(digits(ring, 3));
    }

    private static Set<String> lossStreams() {
        Set<String> names = new HashSet<>();
        for (LossCause cause : LossCause.values()) {
            names.add(lossStream(cause));
        }
        return names;
    }

    private static int numberIn(String digits) {
        try {
            return digits.length() >= 3 && Character.isDigit(digits.charAt(0)) ? Integer.parseInt(digits) : -1;
        } catch (NumberFormatException notOurs) {
            return -1;
        }
    }
}
