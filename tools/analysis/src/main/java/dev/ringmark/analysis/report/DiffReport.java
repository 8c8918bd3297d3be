package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.LossCounts;
import dev.ringmark.analysis.diff.Change;
import dev.ringmark.analysis.diff.Comparison;
import dev.ringmark.analysis.diff.ComparisonText;
import dev.ringmark.analysis.diff.OperationChange;
import dev.ringmark.analysis.diff.OperationChange.Figures;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.report.NameCounts.Timed;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.Durations;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One HTML page about a comparison, with both sides' distributions and flame graphs. It is bounded like a report. */
public final class DiffReport {
    /** It shows no rows, so it keeps next to none. */
    private static final Limits LIMITS = new Limits(
            1 << 16, 1 << 16, 1 << 16, 1 << 20, 1 << 20, 100_000, 100, 10_000, 30_000, 100, Limits.DEFAULT.pageBytes());

    private static final int SAMPLES = 25_000;
    private static final int TEXT_CHARS = 1 << 20;

    /** One side, whose traces open with the comparison's selection. */
    public record Input(String name, Explainer.Traces traces) {}

    private static final class Side {
        final TraceDigest digest;
        final Map<List<String>, Timed> operations = new HashMap<>();
        SampleProfiles samples;

        Side(EventCursor cursor, List<String> chosenFields) {
            digest = TraceDigest.of(cursor, LIMITS, chosenFields);
            digest.names.operations().forEach(timed -> operations.put(List.of(timed.name.text, timed.label), timed));
            samples = new SampleProfiles(digest.names, new ThreadTimes(), SAMPLES);
            // A selection chooses the spans to compare, and does not hide their samples.
            Set<Sample.Kind> kinds = cursor.definitions().stream()
                    .map(definition -> Sample.Kind.of(definition.name()))
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet());
            if (!kinds.isEmpty()) {
                samples.read(cursor, digest.operations, kinds);
            }
        }
    }

    private final Comparison comparison;
    private final String title;
    private final List<Side> sides = new ArrayList<>();

    /** Reads both sides again. The {@code chosenFields} are the comparison's. */
    public DiffReport(Comparison comparison, Input before, Input after, List<String> chosenFields)
            throws TraceException {
        this.comparison = comparison;
        title = Texts.html(Texts.name(before.name()) + " → " + Texts.name(after.name()));
        for (Input input : List.of(before, after)) {
            try (EventCursor cursor = input.traces().open()) {
                sides.add(new Side(cursor, chosenFields));
            }
        }
    }

    /** Takes whether some of the traces could not be read. */
    public void write(boolean damaged, OutputStream out) throws IOException {
        String totals = total("Before", comparison.before(), damaged) + total("After", comparison.after(), damaged);
        String damage = damaged
                ? SummaryHtml.notice("damaged", "Damaged trace.", "This comparison is partial.", List.of())
                : "";
        List<String> ways = sides.stream()
                .flatMap(side -> side.samples.flameAggregation().stream())
                .distinct()
                .toList();
        for (int round = 0; round < Integer.SIZE; round++) {
            String aggregated = ways.isEmpty()
                    ? ""
                    : SummaryHtml.notice(
                            "aggregated", "Aggregated.", "The flame graphs hold less than the traces.", ways);
            if (PageFile.write(
                    PageTemplate.ofDiff(title, totals, damage + aggregated),
                    this::writeData,
                    LIMITS.pageBytes(),
                    out)) {
                return;
            }
            ways = List.of(
                    "The JVM's samples and the quickest call paths did not fit. Run ringmark export --format collapsed.");
            for (Side side : sides) {
                side.samples = new SampleProfiles(side.digest.names, new ThreadTimes(), 0);
                side.digest.paths.halve();
            }
        }
        throw new IllegalStateException("the counts alone do not fit in " + LIMITS.pageBytes() + " bytes");
    }

    private static String total(String label, Comparison.Side side, boolean damaged) {
        LossCounts lost = side.missing().lost();
        boolean hasLost = lost.total() > 0 || lost.packets() > 0;
        String text = Texts.counted(side.spans(), "span") + " in " + Durations.rounded(side.durationNs())
                + (hasLost ? ", " + Labels.lost(lost.total(), lost.packets()) + " lost" : "");
        return SummaryHtml.total(hasLost || damaged ? "bad" : "", label, text);
    }

    private void writeData(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("text", Texts.cut(ComparisonText.of(comparison), TEXT_CHARS));
        Latencies.writeBins(json);
        Json.objects(json, "changes", comparison.operations(), change -> writeChange(json, change));
        Json.objects(json, "sides", sides, side -> {
            PathData.write(json, side.digest.paths);
            side.samples.write(json, Map.of(), 0);
        });
        json.writeEndObject();
    }

    private void writeChange(JsonGenerator json, OperationChange change) throws IOException {
        Operation operation = change.operation();
        Change median = change.median();
        json.writeStringField("name", Texts.name(operation.name().text()));
        json.writeStringField("label", Texts.operation(operation.label()));
        json.writeStringField(
                "verdict", change.verdict().label().replace('_', ' ') + (change.failsMore() ? ", fails more" : ""));
        json.writeBooleanField("worse", change.verdict().isSlower() || change.failsMore());
        json.writeStringField("growth", median == null ? "" : ComparisonText.percent(median.share()));
        json.writeNumberField("share", median == null ? 0 : median.share());
        json.writeArrayFieldStart("sides");
        writeSide(json, change.before(), sides.get(0), operation);
        writeSide(json, change.after(), sides.get(1), operation);
        json.writeEndArray();
    }

    private static void writeSide(JsonGenerator json, @Nullable Figures figures, Side side, Operation operation)
            throws IOException {
        if (figures == null) {
            json.writeNull();
            return;
        }
        json.writeStartObject();
        json.writeNumberField("count", figures.count());
        json.writeNumberField("failed", figures.failed());
        json.writeNumberField("p50", figures.p50Ns());
        json.writeNumberField("p99", figures.p99Ns());
        json.writeNumberField("threshold", figures.thresholdNs());
        Timed timed = operation.name().isProxy()
                ? null
                : side.operations.get(List.of(operation.name().text(), operation.label()));
        if (timed != null && timed.latencies != null) {
            json.writeNumberField("index", timed.index);
            json.writeObjectFieldStart("spans");
            timed.latencies.write(json);
            json.writeEndObject();
        }
        json.writeEndObject();
    }
}
