package dev.ringmark.rundir;

import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A marker or tracepoint of a running instance.
 *
 * @param thresholdNs its own, or {@link RecordedType#NO_THRESHOLD}
 * @param recordClass empty for a marker
 * @param resultClass empty unless it is a tracepoint with a result
 * @param probesOnly the records' components that are not stored, each a type and a name
 * @param live whether it has a recording or a probe now
 */
public record DefinedEvent(
        EventType type,
        long thresholdNs,
        String recordClass,
        String resultClass,
        List<String> probesOnly,
        boolean live) {
    private static final int MAX_LIST_BYTES = 64 << 20;

    static String toText(List<DefinedEvent> events) {
        StringBuilder text = new StringBuilder();
        for (DefinedEvent event : events) {
            text.append(CatalogEntries.toEntry(new RecordedType(event.type, false, false, event.thresholdNs))
                    .with("record", event.recordClass)
                    .with("result_record", event.resultClass)
                    .withAll("probes_only", event.probesOnly)
                    .with("live", event.live)
                    .toText());
        }
        return text.toString();
    }

    static List<DefinedEvent> readAll(Path file) throws IOException {
        List<DefinedEvent> events = new ArrayList<>();
        for (KeyValues entry : KeyValues.parseAll(PrivateFiles.readText(file, MAX_LIST_BYTES))) {
            RecordedType recorded = CatalogEntries.fromEntry(entry, file);
            events.add(new DefinedEvent(
                    recorded.type(),
                    recorded.thresholdNs(),
                    entry.text("record"),
                    String.join("", entry.all("result_record")),
                    entry.all("probes_only"),
                    entry.text("live").equals("true")));
        }
        return events;
    }
}
