package dev.ringmark.analysis.dataset;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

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

    /** All that were found, by their ids. */
    final Map<String, Chunk> present = new LinkedHashMap<>();

    ExportPlan(List<Chunk> chunks, Collection<Manifest> earlier, boolean inOnePass) {
        found = chunks.size();
        chunks.forEach(chunk -> present.put(chunk.id(), chunk));
        Map<String, Chunk> pending = new LinkedHashMap<>(present);
        earlier.forEach(manifest -> compare(manifest, pending));
        Map<String, Set<String>> newUuids = new HashMap<>();
        pending.values()
                .forEach(chunk -> newUuids.computeIfAbsent(chunk.instance(), first -> new HashSet<>())
                        .add(chunk.uuid()));
        earlier.forEach(manifest -> renewCuts(manifest, newUuids, pending));
        // The traces of a process stay together, so that most spans are paired and most repeats are dropped in one
        // pass.
        Map<String, List<Chunk>> byRecording = new LinkedHashMap<>();
        Map<String, List<Chunk>> cuts = new LinkedHashMap<>();
        for (Chunk chunk : pending.values()) {
            if (chunk.open() && !inOnePass) {
                add(List.of(chunk));
            } else {
                (chunk.kind() == Chunk.Kind.PARTIAL && !inOnePass ? cuts : byRecording)
                        .computeIfAbsent(chunk.group(), first -> new ArrayList<>())
                        .add(chunk);
            }
        }
        Batch filling = null;
        for (List<Chunk> recording : byRecording.values()) {
            filling = filling == null || (filling.isFull() && !inOnePass) ? add(List.of()) : filling;
            filling.chunks.addAll(recording);
            filling.recordings++;
        }
        // Cuts come last, and add only what the other traces lack.
        cuts.values().forEach(this::add);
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
        List<Chunk> here = manifest.chunks().keySet().stream()
                .map(pending::get)
                .filter(Objects::nonNull)
                .toList();
        List<Chunk> grown = here.stream()
                .filter(chunk -> chunk.bytes() > manifest.chunks().getOrDefault(chunk.id(), 0L))
                .toList();
        if (manifest.chunks().size() == 1 && !grown.isEmpty()) {
            return;
        }
        here.forEach(chunk -> pending.remove(chunk.id()));
        if (!grown.isEmpty() && here.size() == manifest.chunks().size()) {
            add(here);
        } else {
            grown.forEach(
                    chunk -> notes.add(
                            chunk.directory()
                                    + " has grown, but shares its files with traces that are not here, so its new events are left out"));
        }
    }

    /** Exports a batch of cuts again if a new trace may hold their events, since nothing else records which those are. */
    private void renewCuts(Manifest manifest, Map<String, Set<String>> newUuids, Map<String, Chunk> pending) {
        List<Chunk> cuts = manifest.chunks().keySet().stream()
                .map(present::get)
                .filter(chunk -> chunk != null && chunk.kind() == Chunk.Kind.PARTIAL)
                .toList();
        Set<String> own = cuts.stream().map(Chunk::uuid).collect(Collectors.toSet());
        if (cuts.size() == manifest.chunks().size()
                && batches.stream().allMatch(batch -> Collections.disjoint(batch.chunks, cuts))
                && cuts.stream().anyMatch(cut -> !own.containsAll(newUuids.getOrDefault(cut.instance(), Set.of())))) {
            cuts.forEach(cut -> pending.put(cut.id(), cut));
        }
    }

    private Batch add(List<Chunk> chunks) {
        Batch batch = new Batch();
        batch.chunks.addAll(chunks);
        batches.add(batch);
        return batch;
    }
}
