package dev.ringmark.analysis.diff;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.diff.Breakdown.PartChange;
import dev.ringmark.analysis.diff.OperationChange.Figures;
import dev.ringmark.analysis.spans.Operation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Writes a comparison as docs/output.md describes it. */
public final class ComparisonJson {
    private final JsonGenerator json;

    private ComparisonJson(JsonGenerator json) {
        this.json = json;
    }

    /** The {@code limit} is the share by which a median may grow. */
    public static void write(Comparison comparison, OptionalDouble limit, OutputStream out) throws IOException {
        try (JsonGenerator json =
                new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            new ComparisonJson(json).write(comparison, limit);
            json.writeRaw('\n');
        }
    }

    private void write(Comparison comparison, OptionalDouble limit) throws IOException {
        json.writeStartObject();
        side("before", comparison.before());
        side("after", comparison.after());
        json.writeArrayFieldStart("operations");
        for (OperationChange change : comparison.operations()) {
            write(change, limit);
        }
        json.writeEndArray();
        notes(ComparisonNotes.of(comparison));
        json.writeEndObject();
    }

    private void side(String key, Comparison.Side side) throws IOException {
        json.writeObjectFieldStart(key);
        json.writeNumberField("spans", side.spans());
        json.writeNumberField("duration_ns", side.durationNs());
        json.writeNumberField("lost", side.missing().lost().total());
        json.writeNumberField("skipped", side.missing().skipped().total());
        json.writeEndObject();
    }

    private void write(OperationChange change, OptionalDouble limit) throws IOException {
        json.writeStartObject();
        write(change.operation());
        json.writeBooleanField("proxy", change.operation().name().isProxy());
        json.writeStringField("verdict", change.verdict().label());
        json.writeBooleanField("fails_more", change.failsMore());
        json.writeBooleanField("over_limit", limit.isPresent() && change.exceeds(limit.getAsDouble()));
        figures("before", change.before());
        figures("after", change.after());
        change("p50", change.median());
        change("p99", change.p99());
        Breakdown breakdown = change.breakdown();
        parts(breakdown == null ? List.of() : breakdown.parts());
        notes(breakdown == null ? List.of() : ComparisonNotes.of(breakdown));
        json.writeEndObject();
    }

    private void figures(String key, @Nullable Figures figures) throws IOException {
        if (figures == null) {
            json.writeNullField(key);
            return;
        }
        json.writeObjectFieldStart(key);
        json.writeNumberField("count", figures.count());
        finite("rate", figures.rate());
        json.writeNumberField("failed", figures.failed());
        json.writeNumberField("total_ns", figures.totalNs());
        json.writeNumberField("p50_ns", figures.p50Ns());
        json.writeNumberField("p99_ns", figures.p99Ns());
        json.writeEndObject();
    }

    private void change(String prefix, @Nullable Change change) throws IOException {
        finite(prefix + "_change", change == null ? Double.NaN : change.share());
        finite(prefix + "_noise", change == null ? Double.NaN : change.noise().orElse(Double.NaN));
    }

    private void parts(List<PartChange> parts) throws IOException {
        json.writeArrayFieldStart("parts");
        for (PartChange part : parts) {
            json.writeStartObject();
            json.writeStringField("kind", part.kind().name().toLowerCase(Locale.ROOT));
            json.writeStringField("text", part.text());
            write(part.operation());
            json.writeStringField("by", part.factor().name().toLowerCase(Locale.ROOT));
            amount("before", part.before());
            amount("after", part.after());
            parts(part.parts());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void amount(String key, Breakdown.Amount amount) throws IOException {
        json.writeObjectFieldStart(key);
        json.writeNumberField("count", amount.count());
        json.writeNumberField("total_ns", Math.round(amount.ns()));
        json.writeEndObject();
    }

    private void write(@Nullable Operation operation) throws IOException {
        json.writeStringField(
                "name", operation == null ? null : operation.name().text());
        json.writeStringField(
                "operation", operation == null || operation.label().isEmpty() ? null : operation.label());
    }

    private void notes(List<String> notes) throws IOException {
        json.writeArrayFieldStart("notes");
        for (String note : notes) {
            json.writeString(note);
        }
        json.writeEndArray();
    }

    private void finite(String key, double value) throws IOException {
        if (Double.isFinite(value)) {
            json.writeNumberField(key, value);
        } else {
            json.writeNullField(key);
        }
    }
}
