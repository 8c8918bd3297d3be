package dev.ringmark.decoder;

import dev.ringmark.decoder.files.TraceFinder;
import dev.ringmark.decoder.streams.StoredTraces;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A directory that holds a trace, with the size of its streams. Its content has not been read. */
public record FoundTrace(Path directory, long bytes) {
    /**
     * Lists traces in the order in which a cursor finds them. A trace inside another counts as part of the outer one.
     */
    public static List<FoundTrace> search(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        List<FoundTrace> found = new ArrayList<>();
        for (TraceFinder.TraceFiles files : TraceFinder.find(directories, damage)) {
            long bytes = 0;
            for (int i = 0; i < files.streams(); i++) {
                bytes += files.stream(i).bytes();
            }
            FoundTrace last = found.isEmpty() ? null : found.get(found.size() - 1);
            if (last != null && files.directory().startsWith(last.directory)) {
                found.set(found.size() - 1, new FoundTrace(last.directory, last.bytes + bytes));
            } else {
                found.add(new FoundTrace(files.directory(), bytes));
            }
        }
        if (found.isEmpty()) {
            throw new TraceException(StoredTraces.noTraceIn(directories));
        }
        return found;
    }
}
