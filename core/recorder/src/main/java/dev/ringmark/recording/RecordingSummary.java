package dev.ringmark.recording;

import dev.ringmark.consumer.Summary;
import dev.ringmark.rundir.KnownTypes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How a recording or a snapshot turned out. {@link #toString} says it in one line, with the causes of any losses. */
public final class RecordingSummary {
    private final Summary summary;
    private final String description;

    RecordingSummary(Summary summary) {
        this(summary, summary.describe());
    }

    private RecordingSummary(Summary summary, String description) {
        this.summary = summary;
        this.description = description;
    }

    static RecordingSummary ofNothing(Path output) {
        return new RecordingSummary(
                new Summary(output, 0, Map.of(), 0, new KnownTypes(List.of(), List.of(), List.of()), true),
                "nothing was recorded, because Ringmark is switched off");
    }

    /** Where the trace is. */
    public Path directory() {
        return summary.directory();
    }

    /** The events in the trace. */
    public long events() {
        return summary.events();
    }

    /** The selected events that are not in the trace, those that a flight recorder overwrote included. */
    public long lost() {
        return summary.lost();
    }

    /** The events that sampling or a rate limit left out. They are not among the lost. */
    public long skipped() {
        return summary.skipped();
    }

    /** The size of the trace. */
    public long bytes() {
        return summary.bytes();
    }

    @Override
    public String toString() {
        return description;
    }
}
