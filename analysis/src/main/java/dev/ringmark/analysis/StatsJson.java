package dev.ringmark.analysis;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.ringmark.analysis.TraceStats.EventCount;
import dev.ringmark.analysis.TraceStats.ProcessCount;
import dev.ringmark.analysis.TraceStats.ThreadCount;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes statistics as one JSON object on one line. Scripts depend on its keys, so they never change. */
public final class StatsJson {
    private StatsJson() {}

    public static void write(TraceStats stats, OutputStream out) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        try (JsonGenerator json = factory.createGenerator(out)) {
            // Keeps the controls above ASCII away from a terminal.
            json.setHighestNonEscapedChar(0x7F);
            json.writeStartObject();
            writeTotals(stats, json);
            writeEvents(stats, json);
            writeProcesses(stats, json);
            writeThreads(stats, json);
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    private static void writeTotals(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeNumberField("events", stats.events());
        json.writeNumberField("lost", stats.losses().total());
        json.writeObjectFieldStart("lost_by_cause");
        for (Map.Entry<String, Long> cause : stats.losses().byCause().entrySet()) {
            json.writeNumberField(cause.getKey(), cause.getValue());
        }
        json.writeEndObject();
        json.writeNumberField("bytes", stats.bytes());
        json.writeStringField("first_time", stats.events() == 0 ? null : Timestamps.format(stats.firstTimeNs()));
        json.writeStringField("last_time", stats.events() == 0 ? null : Timestamps.format(stats.lastTimeNs()));
        json.writeNumberField("duration_ns", stats.durationNs());
    }

    private static void writeEvents(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("by_event");
        for (EventCount count : stats.byEvent()) {
            json.writeStartObject();
            json.writeStringField("name", count.name());
            json.writeNumberField("events", count.events());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeProcesses(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("by_process");
        for (ProcessCount count : stats.byProcess()) {
            json.writeStartObject();
            writeProcess(count.process(), json);
            json.writeNumberField("events", count.events());
            json.writeNumberField("lost", count.lost());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeThreads(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("by_thread");
        for (ThreadCount count : stats.byThread()) {
            json.writeStartObject();
            writeProcess(count.process(), json);
            json.writeStringField("thread", count.name());
            json.writeNumberField("tid", count.id());
            json.writeNumberField("events", count.events());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("other_thread_events", stats.otherThreadEvents());
    }

    private static void writeProcess(TracedProcess process, JsonGenerator json) throws IOException {
        if (!process.service().isEmpty()) {
            json.writeStringField("service", process.service());
        }
        if (process.pid() != EventCursor.UNKNOWN) {
            json.writeNumberField("pid", process.pid());
        }
    }
}
