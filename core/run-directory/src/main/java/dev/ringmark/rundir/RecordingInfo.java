package dev.ringmark.rundir;

import dev.ringmark.format.TraceOrigin;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * What a consumer needs, besides rings and catalog, to make a trace of them even after the service and the request are
 * gone.
 *
 * @param output as the drainer sees it
 * @param family see {@link Request#family}
 * @param options as they were at the start
 */
public record RecordingInfo(
        UUID traceId,
        TraceOrigin origin,
        String name,
        Drainer drainer,
        Path output,
        String family,
        RecordingOptions options) {

    private static final String UPTIME_OFFSET = "uptime_offset_ns";

    static RecordingInfo from(KeyValues entry) throws IOException {
        try {
            return new RecordingInfo(
                    UUID.fromString(entry.text("trace")),
                    new TraceOrigin(
                            entry.text("instance"),
                            entry.text("service"),
                            entry.text("labels"),
                            entry.text("host"),
                            entry.number("pid"),
                            UUID.fromString(entry.text("clock_id")),
                            entry.number("epoch_offset_ns"),
                            String.join("", entry.all("process")),
                            entry.all(UPTIME_OFFSET).isEmpty()
                                    ? OptionalLong.empty()
                                    : OptionalLong.of(entry.number(UPTIME_OFFSET))),
                    entry.text("name"),
                    Drainer.parse(entry.text("consumer")),
                    Platform.storedPath(entry.text("output")),
                    entry.text("family"),
                    RecordingOptions.fromStored(entry::take));
        } catch (IllegalArgumentException e) {
            throw new IOException("a recording's description is damaged: " + e.getMessage(), e);
        }
    }

    /** Whether it is a flight recorder. */
    public boolean overwrites() {
        return options.storage().whenFull().overwrite();
    }

    KeyValues toEntry() {
        KeyValues entry = KeyValues.forFile()
                .with("trace", traceId)
                .with("instance", origin.instance())
                .with("service", origin.service())
                .with("labels", origin.labels())
                .with("host", origin.host())
                .with("pid", origin.pid())
                .with("clock_id", origin.clockId())
                .with("epoch_offset_ns", origin.epochOffsetNs())
                .with("process", origin.process())
                .with("name", name)
                .with("consumer", drainer.label())
                .with("output", Platform.storedText(output))
                .with("family", family);
        origin.uptimeOffsetNs().ifPresent(offsetNs -> entry.with(UPTIME_OFFSET, offsetNs));
        options.store(entry::with);
        return entry;
    }
}
