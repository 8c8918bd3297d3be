package dev.ringmark.cli.inspect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.eventlist.ListedField;
import dev.ringmark.eventlist.inventory.Difference;
import dev.ringmark.eventlist.inventory.Inventory;
import dev.ringmark.eventlist.inventory.Inventory.Item;
import dev.ringmark.eventlist.inventory.Inventory.Place;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;

/** Shows events and their changes as one JSON object on one line. Scripts depend on its keys, so they never change. */
final class ListJson {
    private interface Members<T> {
        void write(T value) throws IOException;
    }

    private final StringWriter text = new StringWriter();
    private final JsonGenerator json;

    private ListJson() throws IOException {
        json = new JsonFactory().createGenerator(text);
        // Escapes the control characters above ASCII, which a terminal would interpret.
        json.setHighestNonEscapedChar(0x7E);
        json.writeStartObject();
    }

    static String of(Inventory inventory) throws IOException {
        ListJson out = new ListJson();
        out.objects("events", inventory.items(), out::item);
        out.objects("conflicts", inventory.conflicts(), conflict -> {
            out.json.writeStringField("name", conflict.name());
            out.objects("events", conflict.items(), out::item);
        });
        out.objects("not_shown", inventory.dynamic(), out::place);
        return out.finish();
    }

    static String of(Difference difference) throws IOException {
        ListJson out = new ListJson();
        out.objects("added", difference.added(), out::item);
        out.objects("removed", difference.removed(), out::item);
        out.objects("changed", difference.changed(), out::change);
        return out.finish();
    }

    static BigInteger nanosOf(Duration duration) {
        return BigInteger.valueOf(duration.toSeconds())
                .multiply(BigInteger.valueOf(1_000_000_000))
                .add(BigInteger.valueOf(duration.toNanosPart()));
    }

    private void change(Difference.Change change) throws IOException {
        json.writeStringField("name", change.after().event().name());
        strings("changes", change.details());
        json.writeFieldName("old");
        object(change.before(), this::item);
        json.writeFieldName("new");
        object(change.after(), this::item);
    }

    private void item(Item item) throws IOException {
        ListedEvent event = item.event();
        json.writeStringField("name", event.name());
        json.writeStringField("kind", event.kind());
        json.writeStringField("format", event.isMarker() ? event.format() : null);
        textOrNull("record", event.recordClass());
        json.writeStringField("level", event.levelLabel());
        textOrNull("description", event.description());
        objects("fields", event.fields(), this::field);
        textOrNull("result_format", event.resultType().format());
        textOrNull("result_record", event.resultType().recordClass());
        objects("result_fields", event.resultFields(), this::field);
        objects("probes_only", event.probesOnly(), component -> {
            json.writeStringField("name", component.name());
            json.writeStringField("type", component.type());
        });
        json.writeNumberField("threshold_ns", event.threshold() == null ? null : nanosOf(event.threshold()));
        json.writeBooleanField("spans", item.usedForSpans());
        strings(
                "not_constant",
                event.unknown().stream().map(ListedEvent.Aspect::label).toList());
        objects("defined_in", item.places(), this::place);
    }

    private void field(ListedField field) throws IOException {
        json.writeStringField("name", field.name());
        json.writeStringField("type", field.type());
        textOrNull("unit", field.unit());
    }

    private void place(Place place) throws IOException {
        json.writeStringField("origin", place.origin());
        textOrNull("code", place.code());
    }

    private void textOrNull(String key, String value) throws IOException {
        json.writeStringField(key, value.isEmpty() ? null : value);
    }

    private void strings(String key, List<String> values) throws IOException {
        json.writeFieldName(key);
        json.writeArray(values.toArray(String[]::new), 0, values.size());
    }

    private <T> void objects(String key, List<T> values, Members<T> members) throws IOException {
        json.writeArrayFieldStart(key);
        for (T value : values) {
            object(value, members);
        }
        json.writeEndArray();
    }

    private <T> void object(T value, Members<T> members) throws IOException {
        json.writeStartObject();
        members.write(value);
        json.writeEndObject();
    }

    private String finish() throws IOException {
        json.writeEndObject();
        json.close();
        return text + "\n";
    }
}
