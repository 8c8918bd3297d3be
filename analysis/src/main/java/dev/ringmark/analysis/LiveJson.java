package dev.ringmark.analysis;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.LiveFrame.Count;
import dev.ringmark.analysis.LiveFrame.EventRow;
import dev.ringmark.analysis.LiveFrame.ProcessRow;
import dev.ringmark.analysis.ValueHistogram.Bucket;
import dev.ringmark.analysis.ValueHistogram.Shape;
import dev.ringmark.analysis.text.Timestamps;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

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
        writeNumber("lost_rate", frame.rate(frame.lost()));
        StatsJson.writeMissing("skipped", frame.missing().skipped(), json);
        writeNumber("skipped_rate", frame.rate(frame.skipped()));
        json.writeNumberField("missed_packets", frame.missedPackets());
        writeEvents();
        writeProcesses();
        StatsJson.writeSpans(frame.spans(), json);
        if (frame.breakdown().isAskedFor()) {
            writeGroups();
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

    private void writeGroups() throws IOException {
        json.writeArrayFieldStart("groups");
        for (Groups.Row row : frame.groups()) {
            json.writeStartObject();
            json.writeStringField("name", row.event());
            if (frame.breakdown().by() != null) {
                json.writeObjectField("value", row.value() instanceof Duration time ? time.toString() : row.value());
            }
            writeCount("count", "rate", row.count());
            if (row.shape() != null) {
                writeShape(row.shape(), row.durations());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("cut_events", frame.cutEvents());
    }

    private void writeShape(Shape shape, boolean durations) throws IOException {
        json.writeObjectFieldStart("histogram");
        if (durations) {
            json.writeStringField("unit", "ns");
        }
        writeNumber("min", shape.min());
        writeNumber("p50", shape.p50());
        writeNumber("p99", shape.p99());
        writeNumber("max", shape.max());
        json.writeArrayFieldStart("buckets");
        for (Bucket bucket : shape.buckets()) {
            json.writeStartObject();
            writeNumber("from", Math.min(bucket.from(), bucket.to()));
            writeNumber("to", Math.max(bucket.from(), bucket.to()));
            json.writeNumberField("count", bucket.count());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeCount(String totalKey, String rateKey, Count count) throws IOException {
        json.writeNumberField(totalKey, count.total());
        writeNumber(rateKey, frame.rate(count));
    }

    private void writeNumber(String key, double value) throws IOException {
        if (value == Math.rint(value) && Math.abs(value) < Long.MAX_VALUE) {
            json.writeNumberField(key, (long) value);
        } else {
            json.writeNumberField(key, value);
        }
    }
}
