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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A trace directory, as a dataset knows it.
 *
 * @param id for a Ringmark trace, stays the same if the directory is moved
 * @param open whether its recording may still add to it
 */
record Chunk(String id, Path directory, long bytes, boolean open) {
    private static final int HEAD_BYTES = 4096;
    private static final Pattern OURS =
            Pattern.compile("(?s)\n    uuid = \"([0-9a-f-]{36})\";\n.*\n    tracer_name = \"ringmark\";\n");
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
                Path real = directory.toRealPath();
                String uuid = uuidOf(directory);
                String id =
                        uuid == null || chunks.containsKey(uuid + " " + number) ? real.toString() : uuid + " " + number;
                chunks.put(id, new Chunk(id, directory, trace.bytes(), open));
            } catch (NoSuchFileException deleted) {
                // Then it is no longer part of the recording.
            }
        }
        return List.copyOf(chunks.values());
    }

    /** The directory that it shares with the chunks before and after it. */
    Path recording() {
        return recordingOf(directory);
    }

    private static Path recordingOf(Path directory) {
        return directory.toAbsolutePath().normalize().resolveSibling("");
    }

    /** The chunk's sequence number; 0 for a snapshot, which has a uuid of its own, and for any other trace. */
    private static int numberOf(Path directory) {
        Matcher name = NUMBERED.matcher(
                String.valueOf(directory.toAbsolutePath().normalize().getFileName()));
        return name.matches() ? Integer.parseInt(name.group(1)) : 0;
    }

    private static @Nullable String uuidOf(Path directory) throws NoSuchFileException {
        try (InputStream in = Files.newInputStream(directory.resolve(TraceMetadata.FILE_NAME))) {
            Matcher ours = OURS.matcher(new String(in.readNBytes(HEAD_BYTES), UTF_8));
            return ours.find() ? ours.group(1) : null;
        } catch (NoSuchFileException deleted) {
            throw deleted;
        } catch (IOException unreadable) {
            // The cursor reports it.
            return null;
        }
    }
}
