package dev.ringmark.consumer;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.rundir.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A chunk or a snapshot: a CTF trace in a recording's directory. */
record Piece(Path path, boolean isChunk, int number) {
    static final String CHUNK = "chunk-";
    static final String SNAPSHOT = "snapshot-";

    private static final int DIGITS = 6;

    /** In the order of their numbers. A link is none of ours. */
    static List<Piece> listIn(Path directory) throws IOException {
        SortedMap<Integer, Piece> pieces = new TreeMap<>();
        for (Path entry : PrivateFiles.list(directory)) {
            String name = entry.getFileName().toString();
            boolean chunk = name.startsWith(CHUNK);
            int number = chunk || name.startsWith(SNAPSHOT) ? numberIn(name.substring(name.indexOf('-') + 1)) : -1;
            if (number > 0 && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                pieces.put(number, new Piece(entry, chunk, number));
            }
        }
        return new ArrayList<>(pieces.values());
    }

    static Piece numbered(Path directory, boolean chunk, int number) {
        return new Piece(directory.resolve((chunk ? CHUNK : SNAPSHOT) + digits(number, DIGITS)), chunk, number);
    }

    static String ringStream(int ring) {
        return "ring-" + digits(ring, 3);
    }

    static String lossStream(LossCause cause) {
        return (cause.isSkip() ? "skipped-" : "lost-") + cause.label();
    }

    /** A number with leading zeros, so that names sort. {@code String.format} would load locale data. */
    static String digits(int number, int width) {
        String plain = Integer.toString(number);
        return "0".repeat(Math.max(0, width - plain.length())) + plain;
    }

    Path metadata() {
        return path.resolve(TraceMetadata.FILE_NAME);
    }

    /** The streams that Ringmark wrote, and nothing that somebody put beside them. */
    List<Path> streams() throws IOException {
        List<Path> streams = new ArrayList<>();
        for (Path entry : PrivateFiles.list(path)) {
            if (isStream(entry.getFileName().toString()) && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                streams.add(entry);
            }
        }
        return streams;
    }

    /** The metadata first, so that deleting them in order never leaves a part that looks like the whole. */
    List<Path> ownFiles() throws IOException {
        List<Path> files = streams();
        for (Path file : List.of(PrivateFiles.draftOf(metadata()), metadata())) {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                files.add(0, file);
            }
        }
        return files;
    }

    long bytes() throws IOException {
        long bytes = 0;
        for (Path file : ownFiles()) {
            bytes += file.toFile().length();
        }
        return bytes;
    }

    private static boolean isStream(String name) {
        for (LossCause cause : LossCause.values()) {
            if (name.equals(lossStream(cause))) {
                return true;
            }
        }
        return name.startsWith("ring-") && numberIn(name.substring("ring-".length())) >= 0;
    }

    private static int numberIn(String digits) {
        try {
            return digits.length() >= 3 && Character.isDigit(digits.charAt(0)) ? Integer.parseInt(digits) : -1;
        } catch (NumberFormatException notOurs) {
            return -1;
        }
    }
}
