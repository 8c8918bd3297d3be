package dev.ringmark.analysis.stats;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.stats.ValueHistogram.Bucket;
import dev.ringmark.analysis.stats.ValueHistogram.Shape;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Writes groups and their histograms, in the same form for {@code stats} and {@code top}. */
final class GroupsJson {
    private GroupsJson() {}

    static void write(
            Breakdown breakdown,
            List<Groups.Row> rows,
            long cutEvents,
            ToDoubleFunction<Groups.Row> rate,
            JsonGenerator json)
            throws IOException {
        json.writeArrayFieldStart("groups");
        for (Groups.Row row : rows) {
            json.writeStartObject();
            json.writeStringField("name", row.event());
            if (breakdown.by() != null) {
                json.writeObjectField("value", row.value() instanceof Duration time ? time.toString() : row.value());
            }
            json.writeNumberField("count", row.count().total());
            StatsJson.writeNumber("rate", rate.applyAsDouble(row), json);
            if (row.shape() != null) {
                writeShape(row.shape(), row.durations(), json);
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("cut_events", cutEvents);
    }

    private static void writeShape(Shape shape, boolean durations, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("histogram");
        if (durations) {
            json.writeStringField("unit", "ns");
        }
        StatsJson.writeNumber("min", shape.min(), json);
        StatsJson.writeNumber("mean", shape.mean(), json);
        StatsJson.writeNumber("p50", shape.p50(), json);
        StatsJson.writeNumber("p90", shape.p90(), json);
        StatsJson.writeNumber("p99", shape.p99(), json);
        StatsJson.writeNumber("p999", shape.p999(), json);
        StatsJson.writeNumber("max", shape.max(), json);
        json.writeArrayFieldStart("buckets");
        for (Bucket bucket : shape.buckets()) {
            json.writeStartObject();
            StatsJson.writeNumber("from", Math.min(bucket.from(), bucket.to()), json);
            StatsJson.writeNumber("to", Math.max(bucket.from(), bucket.to()), json);
            json.writeNumberField("count", bucket.count());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
