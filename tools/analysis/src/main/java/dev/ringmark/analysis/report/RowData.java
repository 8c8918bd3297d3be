package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.LogEntry;
import dev.ringmark.analysis.report.SlowestByName.Slow;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.SpanPart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Writes the rows column by column, which compresses best, and then the definitions that they refer to. */
final class RowData {
    private static final int FIELD_CHARS = 60;

    private final JsonGenerator json;
    private final PageRows contents;
    private final NameCounts names;
    private final Json.Numbering<TracedThread> threads;
    private final Map<List<Integer>, Integer> kindByDefinitions = new HashMap<>();

    /** The first row of each kind. */
    private final List<Row> kinds = new ArrayList<>();

    private long previousNs;

    RowData(JsonGenerator json, PageRows contents, NameCounts names, Json.Numbering<TracedThread> threads) {
        this.json = json;
        this.contents = contents;
        this.names = names;
        this.threads = threads;
    }

    void write(CallLinks links) throws IOException {
        List<Row> rows = contents.rows();
        json.writeObjectFieldStart("rows");
        previousNs = contents.startNs();
        Json.array(json, "step", rows, row -> {
            Json.exact(json, row.startNs() - previousNs);
            previousNs = row.startNs();
        });
        Json.array(json, "duration", rows, row -> Json.exact(json, row.durationNs()));
        Json.array(json, "parent", RowParents.distances(rows, links.callOf), json::writeNumber);
        Json.array(json, "depth", rows, row -> json.writeNumber(contents.complete() ? 0 : row.depth()));
        Json.array(json, "kind", rows, row -> json.writeNumber(kindOf(row)));
        Json.array(json, "operation", rows, row -> {
            boolean isInstant = row.durationNs() == Row.INSTANT;
            json.writeNumber(isInstant ? -1 : names.operation(names.of(row.definition()), row.operation()).index);
        });
        Json.array(json, "thread", rows, row -> json.writeNumber(threads.of(row.thread())));
        Json.array(json, "values", rows, row -> {
            byte[] values = row.values();
            json.writeString(values == null ? null : ValueText.forPage(values));
        });
        Json.array(json, "span", rows, row -> {
            json.writeString(
                    row.durationNs() == Row.INSTANT || row.definition().spanPart() == null
                            ? ""
                            : Labels.spanId(row.spanId()));
        });
        Json.array(json, "request", rows, row -> {
            json.writeString(Objects.requireNonNullElse(Labels.traceId(row.traceIdHigh(), row.traceIdLow()), ""));
        });
        json.writeObjectFieldStart("extras");
        for (int i = 0; i < rows.size(); i++) {
            writeExtras(i, rows.get(i));
        }
        json.writeEndObject();
        json.writeEndObject();
        Json.objects(json, "kinds", kinds, this::writeKind);
    }

    private void writeExtras(int index, Row row) throws IOException {
        Slow slow = contents.slowest().get(row.serial());
        if (slow == null && row.extras() == null) {
            return;
        }
        json.writeObjectFieldStart(Integer.toString(index));
        json.writeStringField("failure", row.failure());
        json.writeStringField("stack", row.stack());
        TracedThread endedOn = row.endedOn();
        json.writeStringField("endedOn", endedOn == null ? null : endedOn.label());
        HandOff handOff = row.handOff();
        json.writeNumberField("queued", handOff == null ? 0 : handOff.queuedNs());
        json.writeBooleanField("slowest", slow != null);
        json.writeBooleanField("wholeInside", slow != null && slow.inside().whole());
        json.writeEndObject();
    }

    private int kindOf(Row row) {
        EventDefinition result = row.result();
        List<Integer> key = List.of(row.definition().index(), result == null ? -1 : result.index());
        return kindByDefinitions.computeIfAbsent(key, unused -> {
            kinds.add(row);
            return kinds.size() - 1;
        });
    }

    private void writeKind(Row row) throws IOException {
        EventDefinition kind = row.definition();
        EventDefinition end = Objects.requireNonNullElse(row.result(), kind);
        json.writeStringField("name", Texts.name(kind.name()));
        json.writeNumberField("counted", names.of(kind).index);
        json.writeStringField("level", kind.level() == null ? "" : kind.level().label());
        JvmEvent.Role role = JvmEvent.Role.of(kind);
        json.writeStringField(
                "role", role == JvmEvent.Role.NONE ? "" : role.name().toLowerCase(Locale.ROOT));
        json.writeBooleanField("log", LogEntry.isDefinedBy(kind));
        json.writeStringField("format", Texts.sentence(kind.format()));
        json.writeStringField("description", Texts.sentence(kind.description()));
        json.writeStringField("resultFormat", Texts.sentence(end.resultFormat()));
        json.writeBooleanField("resultOnly", kind.spanPart() == SpanPart.END);
        json.writeBooleanField(
                "ownFields", kind.fields().size() + kind.context().size() > kind.resultFields());
        List<EventDefinition.Field> fields = new ArrayList<>(ValueText.fieldsOf(kind));
        if (row.result() != null) {
            fields.addAll(ValueText.fieldsOf(end));
        }
        Json.array(json, "fields", fields, field -> json.writeString(brief(field.name())));
        Json.array(json, "units", fields, field -> json.writeString(brief(field.unit())));
    }

    private static String brief(String text) {
        return Texts.name(Texts.cut(text, FIELD_CHARS));
    }
}
