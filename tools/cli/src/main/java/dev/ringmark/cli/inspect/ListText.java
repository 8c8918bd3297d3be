package dev.ringmark.cli.inspect;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.eventlist.ListedField;
import dev.ringmark.eventlist.inventory.Difference;
import dev.ringmark.eventlist.inventory.Inventory;
import dev.ringmark.eventlist.inventory.Inventory.Item;
import dev.ringmark.eventlist.inventory.Inventory.Place;
import dev.ringmark.format.Durations;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Shows events and their changes to people. */
final class ListText {
    private final StringBuilder text = new StringBuilder();

    private ListText() {}

    static String of(Inventory inventory) {
        ListText out = new ListText();
        List<Item> items = inventory.items();
        items.forEach(out::item);
        List<Inventory.Conflict> conflicts = inventory.conflicts();
        for (Inventory.Conflict conflict : conflicts) {
            out.line("Conflict: " + conflict.name() + " is defined with different fields");
            for (Item item : conflict.items()) {
                item.places().forEach(place -> out.line("  " + item.event().fieldSummary() + "  " + describe(place)));
            }
            out.line("");
        }
        if (!inventory.dynamic().isEmpty()) {
            out.line("Not shown, because the name, format or record is computed at run time:");
            inventory.dynamic().forEach(place -> out.line("  " + describe(place)));
            out.line("");
        }
        out.line(
                count(items.size(), "event") + (conflicts.isEmpty() ? "" : ", " + count(conflicts.size(), "conflict")));
        return out.text.toString();
    }

    static String of(Difference difference) {
        ListText out = new ListText();
        difference
                .removed()
                .forEach(item ->
                        out.line("- " + item.event().name() + " " + item.event().fieldSummary()));
        difference
                .added()
                .forEach(item ->
                        out.line("+ " + item.event().name() + " " + item.event().fieldSummary()));
        for (Difference.Change change : difference.changed()) {
            out.line("~ " + change.after().event().name());
            change.details().forEach(detail -> out.line("    " + detail));
        }
        out.line(difference.added().size() + " added, " + difference.removed().size() + " removed, "
                + difference.changed().size() + " changed");
        return out.text.toString();
    }

    private void item(Item item) {
        ListedEvent event = item.event();
        String level = event.unknown().contains(ListedEvent.Aspect.LEVEL) ? "" : ", " + event.levelLabel();
        line(event.name() + "  " + event.kind() + level + (item.usedForSpans() ? ", spans" : ""));
        row("description", event.description());
        row("format", event.format());
        row("record", event.recordClass());
        row("fields", describe(event.fields()));
        row(
                "result type",
                event.isMarker()
                        ? event.resultType().format()
                        : event.resultType().recordClass());
        row("result", describe(event.resultFields()));
        row(
                "probes only",
                event.probesOnly().stream()
                        .map(each -> each.type() + " " + each.name())
                        .collect(Collectors.joining(", ")));
        row("threshold", event.threshold() == null ? "" : describe(event.threshold()));
        row(
                "not constant",
                event.unknown().stream().map(ListedEvent.Aspect::label).collect(Collectors.joining(", ")));
        item.places().forEach(place -> row("defined in", describe(place)));
        line("");
    }

    private void row(String label, String value) {
        if (!value.isEmpty()) {
            line(String.format("  %-12s  %s", label, value));
        }
    }

    private void line(String line) {
        text.append(Escapes.forTerminal(line)).append('\n');
    }

    private static String describe(List<ListedField> fields) {
        return fields.stream().map(ListText::describe).collect(Collectors.joining(", "));
    }

    private static String describe(ListedField field) {
        return field.type() + " " + field.name() + (field.unit().isEmpty() ? "" : " [" + field.unit() + "]");
    }

    private static String describe(Place place) {
        return place.code().isEmpty() ? place.origin() : place.origin() + ": " + place.code();
    }

    private static String describe(Duration duration) {
        return Durations.exact(Durations.saturatedNs(duration)).replace(" ", "");
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
