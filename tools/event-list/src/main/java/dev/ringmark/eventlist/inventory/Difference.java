package dev.ringmark.eventlist.inventory;

import dev.ringmark.eventlist.ListedField;
import dev.ringmark.eventlist.inventory.Inventory.Item;
import dev.ringmark.format.EventLevel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** How the events that are recorded by default differ between two releases. */
public record Difference(List<Item> added, List<Item> removed, List<Change> changed) {
    /** One event, and each of its differences in words. */
    public record Change(Item before, Item after, List<String> details) {}

    /** What a reader of traces depends on. */
    private record Shape(List<ListedField> fields, List<ListedField> resultFields, String level) {
        static Shape of(Item item) {
            return new Shape(
                    item.event().fields(),
                    item.event().resultFields(),
                    item.event().levelLabel());
        }
    }

    public static Difference between(Inventory older, Inventory newer) {
        List<Item> added = new ArrayList<>();
        List<Item> removed = new ArrayList<>();
        List<Change> changed = new ArrayList<>();
        Set<String> names = new TreeSet<>(older.names());
        names.addAll(newer.names());
        for (String name : names) {
            List<Item> gone = without(older.named(name), newer.named(name));
            List<Item> come = without(newer.named(name), older.named(name));
            if (gone.size() != 1 || come.size() != 1) {
                gone.stream().filter(Difference::matters).forEach(removed::add);
                come.stream().filter(Difference::matters).forEach(added::add);
            } else if (matters(gone.get(0)) || matters(come.get(0))) {
                changed.add(
                        new Change(gone.get(0), come.get(0), details(Shape.of(gone.get(0)), Shape.of(come.get(0)))));
            }
        }
        return new Difference(added, removed, changed);
    }

    public boolean isEmpty() {
        return added.isEmpty() && removed.isEmpty() && changed.isEmpty();
    }

    private static boolean matters(Item item) {
        return !item.event().levelLabel().equals(EventLevel.DEBUG.label());
    }

    /** One item for each shape that the others lack. */
    private static List<Item> without(List<Item> items, List<Item> others) {
        Set<Shape> seen = new HashSet<>();
        others.forEach(other -> seen.add(Shape.of(other)));
        return items.stream().filter(item -> seen.add(Shape.of(item))).toList();
    }

    private static List<String> details(Shape before, Shape after) {
        List<String> details = new ArrayList<>();
        compare(details, "level", before.level(), after.level());
        compareFields(details, "field", byName(before.fields()), byName(after.fields()));
        compareFields(details, "result field", byName(before.resultFields()), byName(after.resultFields()));
        return details;
    }

    private static void compareFields(
            List<String> details, String noun, Map<String, ListedField> older, Map<String, ListedField> newer) {
        older.forEach((name, was) -> {
            ListedField now = newer.get(name);
            if (now == null) {
                details.add(noun + " " + name + " removed (" + was.type() + ")");
            } else {
                compare(details, "type of " + name, was.type(), now.type());
                compare(details, "unit of " + name, was.unit(), now.unit());
            }
        });
        newer.forEach((name, now) -> {
            if (!older.containsKey(name)) {
                details.add(noun + " " + name + " added (" + now.type() + ")");
            }
        });
        compare(details, "order of " + noun + "s", shared(older, newer), shared(newer, older));
    }

    private static void compare(List<String> details, String what, String before, String after) {
        if (!before.equals(after)) {
            details.add(
                    what + ": " + (before.isEmpty() ? "none" : before) + " -> " + (after.isEmpty() ? "none" : after));
        }
    }

    private static String shared(Map<String, ListedField> fields, Map<String, ListedField> others) {
        return String.join(
                ", ", fields.keySet().stream().filter(others::containsKey).toList());
    }

    private static Map<String, ListedField> byName(List<ListedField> fields) {
        Map<String, ListedField> byName = new LinkedHashMap<>();
        fields.forEach(field -> byName.put(field.name(), field));
        return byName;
    }
}
