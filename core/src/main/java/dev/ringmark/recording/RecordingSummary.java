package dev.ringmark.recording;

import java.nio.file.Path;

/** How a recording ended. {@link #toString} says it in one line, with the causes of any losses. */
public final class RecordingSummary {
    private final Path directory;
    private final long events;
    private final long lost;
    private final long bytes;
    private final String description;

    RecordingSummary(Path directory, long events, long lost, long bytes, String description) {
        this.directory = directory;
        this.events = events;
        this.lost = lost;
        this.bytes = bytes;
        this.description = description;
    }

    /** Where the trace is. */
    public Path directory() {
        return directory;
    }

    /** The events in the trace. */
    public long events() {
        return events;
    }

    /** The selected events that are not in the trace. */
    public long lost() {
        return lost;
    }

    /** The size of the trace. */
    public long bytes() {
        return bytes;
    }

    @Override
    public String toString() {
        return description;
    }
}
