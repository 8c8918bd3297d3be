package dev.ringmark.analysis.dataset;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Which chunks an export has to read, and which of them together. */
public final class ExportPlan {
    /** A batch is staged uncompressed, and has a file open for each host. */
    private static final long BATCH_BYTES = 512 << 20;

    private static final int BATCH_RECORDINGS = 32;

    /** Chunks that are read in one pass, and whose files are added and removed together. */
    public static final class Batch {
        final List<Chunk> chunks = new ArrayList<>();
        private int recordings;

        public List<Path> directories() {
            return chunks.stream().map(Chunk::directory).toList();
        }

        private boolean isFull() {
            return recordings >= BATCH_RECORDINGS
                    || chunks.stream().mapToLong(Chunk::bytes).sum() >= BATCH_BYTES;
        }
    }

    private final List<Batch> batches = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final int found;

    ExportPlan(List<Chunk> chunks, Collection<Manifest> earlier, boolean inOnePass) {
        found = chunks.size();
        Map<String, Chunk> pending = new LinkedHashMap<>();
        chunks.forEach(chunk -> pending.put(chunk.id(), chunk));
        earlier.forEach(manifest -> compare(manifest, pending));
        // The chunks of a recording stay together, so that spans across them are paired.
        Map<Path, List<Chunk>> byRecording = new LinkedHashMap<>();
        for (Chunk chunk : pending.values()) {
            if (chunk.open() && !inOnePass) {
                add(List.of(chunk));
            } else {
                byRecording
                        .computeIfAbsent(chunk.recording(), first -> new ArrayList<>())
                        .add(chunk);
            }
        }
        Batch filling = null;
        for (List<Chunk> recording : byRecording.values()) {
            filling = filling == null || (filling.isFull() && !inOnePass) ? add(List.of()) : filling;
            filling.chunks.addAll(recording);
            filling.recordings++;
        }
    }

    public List<Batch> batches() {
        return batches;
    }

    /** Messages for the user about what cannot be brought up to date. */
    public List<String> notes() {
        return notes;
    }

    /** How many of the chunks the dataset has already. */
    public int unchanged() {
        return found - batches.stream().mapToInt(batch -> batch.chunks.size()).sum();
    }

    /**
     * Removes an earlier batch's chunks from {@code pending}, unless the batch has only one chunk and that has grown.
     */
    private void compare(Manifest manifest, Map<String, Chunk> pending) {
        List<Chunk> present = manifest.chunks().keySet().stream()
                .map(pending::get)
                .filter(Objects::nonNull)
                .toList();
        List<Chunk> grown = present.stream()
                .filter(chunk -> chunk.bytes() > manifest.chunks().getOrDefault(chunk.id(), 0L))
                .toList();
        if (manifest.chunks().size() == 1 && !grown.isEmpty()) {
            return;
        }
        present.forEach(chunk -> pending.remove(chunk.id()));
        if (!grown.isEmpty() && present.size() == manifest.chunks().size()) {
            add(present);
        } else {
            grown.forEach(
                    chunk -> notes.add(
                            chunk.directory()
                                    + " has grown, but shares its files with traces that are not here, so its new events are left out"));
        }
    }

    private Batch add(List<Chunk> chunks) {
        Batch batch = new Batch();
        batch.chunks.addAll(chunks);
        batches.add(batch);
        return batch;
    }
}
