package dev.ringmark.analysis.dataset;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Keeps which events each batch added, so that a later snapshot or copy adds only the rest, even when those traces are gone. */
record CoverageFiles(Path records) {
    void write(int batch, String coverage) throws IOException {
        PrivateFiles.replace(fileOf(batch), coverage);
        PrivateFiles.sync(fileOf(batch));
    }

    void excludeFrom(EventCursor cursor, int batch) throws IOException {
        try {
            cursor.exclude(Files.readString(fileOf(batch)));
        } catch (IllegalArgumentException e) {
            throw new IOException(fileOf(batch) + " is damaged: " + e.getMessage(), e);
        }
    }

    void delete(int batch) throws IOException {
        Files.deleteIfExists(fileOf(batch));
    }

    /** Release 1.0.0 kept none. Works it out from those of the batch's traces that are still as they were. */
    Manifest complete(Manifest manifest, Map<String, Chunk> present) throws IOException {
        if (manifest.spansApart() || !manifest.instances().isEmpty()) {
            return manifest;
        }
        List<Chunk> unchanged = manifest.chunks().keySet().stream()
                .map(present::get)
                .filter(chunk -> chunk != null
                        && !chunk.instance().isEmpty()
                        && chunk.bytes() == manifest.chunks().getOrDefault(chunk.id(), -1L))
                .toList();
        if (unchanged.isEmpty()) {
            return manifest;
        }
        try (EventCursor cursor =
                EventCursor.open(unchanged.stream().map(Chunk::directory).toList(), reportedThen -> {})) {
            write(manifest.number(), cursor.coverage());
        } catch (TraceException deletedMeanwhile) {
            return manifest;
        }
        return new Manifest(
                manifest.number(), manifest.chunks(), manifest.files(), Manifest.instancesOf(unchanged), false);
    }

    private Path fileOf(int batch) {
        return records.resolve("coverage-" + batch);
    }
}
