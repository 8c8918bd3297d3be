package dev.ringmark.cli.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.FoundSnapshot;
import dev.ringmark.decoder.TimeRange;
import dev.ringmark.format.SnapshotCause.FiredTrigger;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Lists snapshots as docs/output.md describes it. */
final class SnapshotsJson {
    private SnapshotsJson() {}

    static void write(List<ListedSnapshot> snapshots, OutputStream out) throws IOException {
        try (JsonGenerator json =
                new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            json.writeStartArray();
            for (ListedSnapshot snapshot : snapshots) {
                write(snapshot, json);
            }
            json.writeEndArray();
            json.writeRaw('\n');
        }
    }

    private static void write(ListedSnapshot snapshot, JsonGenerator json) throws IOException {
        FoundSnapshot found = snapshot.found();
        OptionalLong timeNs = snapshot.timeNs();
        TimeRange events = snapshot.events();
        json.writeStartObject();
        json.writeStringField("path", found.directory().toString());
        json.writeStringField("time", timeNs.isEmpty() ? null : Timestamps.format(timeNs.getAsLong()));
        json.writeStringField("first_time", events == null ? null : Timestamps.format(events.fromNs()));
        json.writeStringField("last_time", events == null ? null : Timestamps.format(events.toNs()));
        json.writeStringField("host", found.process().host());
        json.writeStringField("service", found.process().service());
        json.writeNumberField("pid", found.process().pid());
        json.writeNumberField("bytes", found.bytes());
        json.writeStringField(
                "reason", found.cause() == null ? null : found.cause().reason().label());
        FiredTrigger trigger = found.trigger();
        json.writeStringField("trigger", trigger == null ? null : trigger.text());
        json.writeStringField("event", trigger == null ? null : trigger.event());
        if (trigger != null && trigger.isSpan()) {
            writeSpan(trigger, snapshot.operation(), json);
        } else {
            json.writeNullField("span");
        }
        json.writeEndObject();
    }

    private static void writeSpan(FiredTrigger trigger, @Nullable Operation operation, JsonGenerator json)
            throws IOException {
        json.writeObjectFieldStart("span");
        json.writeStringField("id", Labels.spanId(trigger.spanId()));
        json.writeStringField(
                "operation", operation == null || operation.label().isEmpty() ? null : operation.label());
        json.writeNumberField("duration_ns", trigger.durationNs());
        json.writeEndObject();
    }
}
