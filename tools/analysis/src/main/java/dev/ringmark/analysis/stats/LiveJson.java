package dev.ringmark.analysis.stats;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.stats.LiveFrame.Count;
import dev.ringmark.analysis.stats.LiveFrame.EventRow;
import dev.ringmark.analysis.stats.LiveFrame.ProcessRow;
import dev.ringmark.analysis.text.Timestamps;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one frame as one JSON object on one line, with the keys of {@link StatsJson} where they mean the same. */
final class LiveJson {
    private final LiveFrame frame;
    private final JsonGenerator json;

    private LiveJson(LiveFrame frame, JsonGenerator json) {
        this.frame = frame;
        this.json = json;
    }

    static void write(LiveFrame frame, OutputStream out) throws IOException {
        try (JsonGenerator json = StatsJson.generator(out)) {
            new LiveJson(frame, json).writeFrame();
            json.writeRaw('\n');
        }
    }

    private void writeFrame() throws IOException {
        json.writeStartObject();
        json.writeStringField("time", Timestamps.format(frame.timeNs()));
        json.writeNumberField("interval_ns", frame.intervalNs());
        writeCount("events", "rate", frame.events());
        StatsJson.writeMissing("lost", frame.missing().lost(), json);
        StatsJson.writeNumber("lost_rate", frame.rate(frame.lost()), json);
        StatsJson.writeMissing("skipped", frame.missing().skipped(), json);
        StatsJson.writeNumber("skipped_rate", frame.rate(frame.skipped()), json);
        json.writeNumberField("missed_packets", frame.missedPackets());
        writeEvents();
        writeProcesses();
        StatsJson.writeSpans(frame.spans(), json);
        if (frame.breakdown().isAskedFor()) {
            GroupsJson.write(
                    frame.breakdown(), frame.groups(), frame.cutEvents(), row -> frame.rate(row.count()), json);
        }
        json.writeEndObject();
    }

    private void writeEvents() throws IOException {
        json.writeArrayFieldStart("by_event");
        for (EventRow row : frame.byEvent()) {
            json.writeStartObject();
            json.writeStringField("name", row.name());
            writeCount("events", "rate", row.events());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void writeProcesses() throws IOException {
        json.writeArrayFieldStart("by_process");
        for (ProcessRow row : frame.byProcess()) {
            json.writeStartObject();
            StatsJson.writeProcess(row.process(), json);
            writeCount("events", "rate", row.events());
            writeCount("lost", "lost_rate", row.lost());
            writeCount("skipped", "skipped_rate", row.skipped());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void writeCount(String totalKey, String rateKey, Count count) throws IOException {
        json.writeNumberField(totalKey, count.total());
        StatsJson.writeNumber(rateKey, frame.rate(count), json);
    }
}
