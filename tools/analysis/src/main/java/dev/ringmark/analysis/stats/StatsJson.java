package dev.ringmark.analysis.stats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.ringmark.analysis.LossCounts;
import dev.ringmark.analysis.stats.TraceStats.EventCount;
import dev.ringmark.analysis.stats.TraceStats.ProcessCount;
import dev.ringmark.analysis.stats.TraceStats.ThreadCount;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes statistics as one JSON object on one line. Scripts depend on its keys, so they never change. */
public final class StatsJson {
    private StatsJson() {}

    public static void write(TraceStats stats, OutputStream out) throws IOException {
        try (JsonGenerator json = generator(out)) {
            json.writeStartObject();
            writeTotals(stats, json);
            writeEvents(stats, json);
            writeProcesses(stats, json);
            writeThreads(stats, json);
            writeSpans(stats.spans(), json);
            writeSlowest(stats, json);
            writeInFlight(stats.spans(), json);
            Groups groups = stats.groups();
            if (groups.breakdown.isAskedFor()) {
                GroupsJson.write(
                        groups.breakdown,
                        groups.takeRows(),
                        groups.cut(),
                        row -> stats.rate(row.count().total()),
                        json);
            }
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    /** Closing it leaves the output open. */
    static JsonGenerator generator(OutputStream out) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        // Escapes the control characters above ASCII, which a terminal would interpret.
        return factory.createGenerator(out).setHighestNonEscapedChar(0x7F);
    }

    private static void writeTotals(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeNumberField("events", stats.events());
        writeMissing("lost", stats.losses(), json);
        json.writeNumberField("lost_packets", stats.losses().packets());
        writeMissing("skipped", stats.skips(), json);
        json.writeNumberField("bytes", stats.bytes());
        json.writeNumberField("event_bytes", stats.eventBytes());
        json.writeStringField("first_time", stats.events() == 0 ? null : Timestamps.format(stats.firstTimeNs()));
        json.writeStringField("last_time", stats.events() == 0 ? null : Timestamps.format(stats.lastTimeNs()));
        json.writeNumberField("duration_ns", stats.durationNs());
        writeNumber("rate", stats.rate(stats.events()), json);
    }

    /** Without a fraction if it has none, and null for NaN. */
    static void writeNumber(String key, double value, JsonGenerator json) throws IOException {
        if (Double.isNaN(value)) {
            json.writeNullField(key);
        } else if (value == Math.rint(value) && Math.abs(value) < Long.MAX_VALUE) {
            json.writeNumberField(key, (long) value);
        } else {
            json.writeNumberField(key, value);
        }
    }

    private static void writeShare(long events, long bytes, TraceStats stats, JsonGenerator json) throws IOException {
        json.writeNumberField("events", events);
        writeNumber("rate", stats.rate(events), json);
        json.writeNumberField("bytes", bytes);
    }

    private static void writeSlowest(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("slowest");
        for (TraceStats.SlowSpan span : stats.slowest()) {
            json.writeStartObject();
            json.writeStringField("name", span.name());
            writeOperation(span.operation(), json);
            json.writeStringField("id", Labels.spanId(span.id()));
            json.writeStringField("time", Timestamps.format(span.startNs()));
            json.writeNumberField("duration_ns", span.durationNs());
            json.writeBooleanField("failed", span.failed());
            writeProcess(span.process(), json);
            json.writeStringField("thread", span.thread());
            json.writeNumberField("tid", span.threadId());
            if (span.traceId() != null) {
                json.writeStringField("trace_id", span.traceId());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    static void writeMissing(String key, LossCounts losses, JsonGenerator json) throws IOException {
        json.writeNumberField(key, losses.total());
        json.writeObjectFieldStart(key + "_by_cause");
        for (Map.Entry<String, Long> cause : losses.byCause().entrySet()) {
            json.writeNumberField(cause.getKey(), cause.getValue());
        }
        json.writeEndObject();
    }

    private static void writeEvents(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("by_event");
        for (EventCount count : stats.byEvent()) {
            json.writeStartObject();
            json.writeStringField("name", count.name());
            writeShare(count.events(), count.bytes(), stats, json);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeProcesses(TraceStats stats, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("by_process");
        for (ProcessCount count : stats.byProcess()) {
            json.writeStartObject();
            writeProcess(count.process(), json);
            writeShare(count.events(), count.bytes(), stats, json);
            json.writeNumberField("lost", count.lost());
            json.writeNumberField("skipped", count.skipped());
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
            writeShare(count.events(), count.bytes(), stats, json);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("other_thread_events", stats.otherThreadEvents());
    }

    static void writeSpans(SpanStats spans, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("by_span");
        for (SpanStats.Named named : spans.byName()) {
            json.writeStartObject();
            json.writeStringField("name", named.name());
            json.writeNumberField("count", named.count());
            json.writeNumberField("failed", named.failed());
            json.writeNumberField("in_flight", named.inFlight());
            SpanStats.Percentiles durations = named.durations();
            if (durations != null) {
                writePercentiles(durations, json);
            }
            if (named.thresholdNs() > 0) {
                json.writeNumberField("threshold_ns", named.thresholdNs());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("by_operation");
        for (OperationTallies.Row row : spans.byOperation()) {
            json.writeStartObject();
            row.writeMembers(json);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    static void writePercentiles(SpanStats.Percentiles durations, JsonGenerator json) throws IOException {
        json.writeNumberField("p50_ns", durations.p50Ns());
        json.writeNumberField("p99_ns", durations.p99Ns());
        json.writeNumberField("p999_ns", durations.p999Ns());
        json.writeNumberField("max_ns", durations.maxNs());
    }

    private static void writeOperation(String label, JsonGenerator json) throws IOException {
        if (!label.isEmpty()) {
            json.writeStringField("operation", label);
        }
    }

    private static void writeInFlight(SpanStats spans, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("in_flight");
        for (SpanStats.InFlight span : spans.inFlight()) {
            json.writeStartObject();
            json.writeStringField("name", span.name());
            writeOperation(span.operationLabel(), json);
            json.writeStringField("id", Labels.spanId(span.id()));
            json.writeStringField("time", Timestamps.format(span.beginNs()));
            writeProcess(span.process(), json);
            json.writeStringField("thread", Labels.thread(span.threadId(), span.threadName()));
            json.writeNumberField("tid", span.threadId());
            String traceId = Labels.traceId(span.traceIdHigh(), span.traceIdLow());
            if (traceId != null) {
                json.writeStringField("trace_id", traceId);
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("in_flight_forgotten", spans.forgotten());
    }

    static void writeProcess(TracedProcess process, JsonGenerator json) throws IOException {
        if (!process.service().isEmpty()) {
            json.writeStringField("service", process.service());
        }
        if (process.pid() != EventCursor.UNKNOWN) {
            json.writeNumberField("pid", process.pid());
        }
    }
}
