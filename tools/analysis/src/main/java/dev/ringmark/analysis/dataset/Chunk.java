package dev.ringmark.analysis.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.FoundTrace;
import dev.ringmark.format.TraceMetadata;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A trace directory, as a dataset knows it.
 *
 * @param id for a Ringmark trace, stays the same if the directory is moved
 * @param open whether its recording may still add to it
 * @param uuid empty for another tracer's trace, like {@code instance}
 */
record Chunk(String id, Path directory, long bytes, boolean open, String uuid, String instance, Kind kind) {
    enum Kind {
        /** A recording's own chunk, or another tracer's trace. No other of this kind has its events. */
        PLAIN,
        /** A snapshot or a copy. */
        REPEATING,
        /** A cut, or a trace of release 1.0.0 that may be one. A cursor's coverage lacks its events. */
        PARTIAL
    }

    private static final int HEAD_BYTES = 4096;
    private static final Pattern OURS = Pattern.compile(
            "(?s)\n    uuid = \"([0-9a-f-]{36})\";\n.*\n    tracer_name = \"ringmark\";\n.*\n    ringmark_instance = \"([^\n]*)\";\n");
    private static final Pattern NUMBERED = Pattern.compile("chunk-(\\d{1,9})");

    /** Leaves out those that retention deletes meanwhile. */
    static List<Chunk> of(List<FoundTrace> found) throws IOException {
        Map<Path, Integer> lastNumbers = new HashMap<>();
        found.forEach(
                trace -> lastNumbers.merge(recordingOf(trace.directory()), numberOf(trace.directory()), Math::max));
        Map<String, Chunk> chunks = new LinkedHashMap<>();
        for (FoundTrace trace : found) {
            Path directory = trace.directory();
            int number = numberOf(directory);
            boolean open = number > 0
                    && lastNumbers.getOrDefault(recordingOf(directory), 0) == number
                    && !Files.exists(recordingOf(directory).resolve("summary.txt"));
            try {
                Chunk chunk = read(trace, open, chunks.keySet());
                chunks.put(chunk.id(), chunk);
            } catch (NoSuchFileException deleted) {
                // Then it is no longer part of the recording.
            }
        }
        return List.copyOf(chunks.values());
    }

    /** What it shares with the traces that may have its events, or the other events of its spans. */
    String group() {
        return instance.isEmpty() ? recordingOf(directory).toString() : instance;
    }

    private static Chunk read(FoundTrace trace, boolean open, Set<String> takenIds) throws IOException {
        Path directory = trace.directory();
        String path = directory.toRealPath().toString();
        String head = headOf(directory);
        Matcher ours = OURS.matcher(head);
        if (!ours.find()) {
            return new Chunk(path, directory, trace.bytes(), open, "", "", Kind.PLAIN);
        }
        int number = numberOf(directory);
        String id = ours.group(1) + " " + number;
        boolean copy = takenIds.contains(id);
        boolean complete = !hasKey(head, TraceMetadata.CUT_KEY)
                && (hasKey(head, TraceMetadata.RECORDING_KEY) || isInRecording(directory));
        Kind kind = !complete ? Kind.PARTIAL : copy || number == 0 ? Kind.REPEATING : Kind.PLAIN;
        return new Chunk(copy ? path : id, directory, trace.bytes(), open, ours.group(1), ours.group(2), kind);
    }

    private static boolean hasKey(String metadata, String key) {
        return metadata.contains("\n    " + key + " = ");
    }

    private static boolean isInRecording(Path directory) {
        return (numberOf(directory) > 0 || nameOf(directory).matches("snapshot-\\d+"))
                && Files.exists(recordingOf(directory).resolve(".lock"));
    }

    private static String nameOf(Path directory) {
        return String.valueOf(directory.toAbsolutePath().normalize().getFileName());
    }

    private static Path recordingOf(Path directory) {
        return directory.toAbsolutePath().normalize().resolveSibling("");
    }

    /** The chunk's sequence number; 0 for a snapshot, which has a uuid of its own, and for any other trace. */
    private static int numberOf(Path directory) {
        Matcher name = NUMBERED.matcher(nameOf(directory));
        return name.matches() ? Integer.parseInt(name.group(1)) : 0;
    }

    private static String headOf(Path directory) throws NoSuchFileException {
        try (InputStream in = Files.newInputStream(directory.resolve(TraceMetadata.FILE_NAME))) {
            return new String(in.readNBytes(HEAD_BYTES), UTF_8);
        } catch (NoSuchFileException deleted) {
            throw deleted;
        } catch (IOException unreadable) {
            // The cursor reports it.
            return "";
        }
    }
}
