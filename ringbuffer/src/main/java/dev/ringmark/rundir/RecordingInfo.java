package dev.ringmark.rundir;

import dev.ringmark.format.TraceOrigin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer needs, besides rings and catalog, to make a trace of them even after the service is gone.
 *
 * @param output where the service's own consumer writes, or null if another process drains the rings
 */
public record RecordingInfo(
        UUID traceId, TraceOrigin origin, @Nullable Path output) {
    static RecordingInfo from(Entry entry) throws IOException {
        try {
            List<String> output = entry.all("output");
            return new RecordingInfo(
                    UUID.fromString(entry.text("trace")),
                    new TraceOrigin(
                            entry.text("instance"),
                            entry.text("service"),
                            entry.text("labels"),
                            entry.text("host"),
                            entry.number("pid"),
                            UUID.fromString(entry.text("clock")),
                            entry.number("epoch_offset_ns")),
                    output.isEmpty() ? null : Path.of(output.get(0)));
        } catch (IllegalArgumentException e) {
            throw new IOException("a recording's description is damaged: " + e.getMessage(), e);
        }
    }

    Entry toEntry() {
        Entry entry = Entry.forFile()
                .with("trace", traceId)
                .with("instance", origin.instance())
                .with("service", origin.service())
                .with("labels", origin.labels())
                .with("host", origin.host())
                .with("pid", origin.pid())
                .with("clock", origin.clockId())
                .with("epoch_offset_ns", origin.epochOffsetNs());
        return output == null ? entry : entry.with("output", output);
    }
}
