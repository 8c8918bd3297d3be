package dev.ringmark.rundir;

import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingPlan;
import java.io.IOException;

/** What a recording asks of a service. */
public record RecordingOptions(EventSelection events, RingChoice buffers, long bufferBytes) {
    public static final RecordingOptions DEFAULTS =
            new RecordingOptions(EventSelection.ALL, RingChoice.PER_CORE, RingPlan.DEFAULT_BYTES);

    public RecordingOptions {
        RingPlan.checkSize(bufferBytes);
    }

    static RecordingOptions from(Entry entry) throws IOException {
        try {
            return new RecordingOptions(
                    new EventSelection(entry.all("event")),
                    RingChoice.parse(entry.text("buffers")),
                    entry.number("buffer_bytes"));
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    Entry toEntry() {
        Entry entry = Entry.forFile().with("buffers", buffers).with("buffer_bytes", bufferBytes);
        for (String pattern : events.patterns()) {
            entry.with("event", pattern);
        }
        return entry;
    }
}
