package dev.ringmark.eventlist.inventory;

import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.eventlist.ListedField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The events of some jars or processes, ready to show. */
public final class Inventory {
    /**
     * Where something is defined.
     *
     * @param origin the jar, directory or process
     * @param code the class and line; empty if not known
     */
    public record Place(String origin, String code) {}

    /** One definition, with all the places that repeat it. */
    public record Item(ListedEvent event, boolean usedForSpans, List<Place> places) {}

    /** Definitions of one name whose fields differ. */
    public record Conflict(String name, List<Item> items) {}

    private final SortedMap<String, Map<ListedEvent, Set<Place>>> byName = new TreeMap<>();
    private final Set<String> spans = new HashSet<>();
    private final Set<Place> dynamic = new LinkedHashSet<>();

    public void add(ListedEvent event, Place place) {
        byName.computeIfAbsent(event.name(), name -> new LinkedHashMap<>())
                .computeIfAbsent(event, same -> new LinkedHashSet<>())
                .add(place);
    }

    void add(ClassList list, String origin) {
        list.definitions()
                .forEach(definition -> add(definition.event(), new Place(origin, list.place(definition.line()))));
        list.dynamicLines().forEach(line -> dynamic.add(new Place(origin, list.place(line))));
        spans.addAll(list.spans());
    }

    /** In the order of their names. */
    public List<Item> items() {
        return byName.keySet().stream().flatMap(name -> named(name).stream()).toList();
    }

    /** The definitions that cannot be shown, because they are computed at run time. */
    public List<Place> dynamic() {
        return List.copyOf(dynamic);
    }

    public List<Conflict> conflicts() {
        List<Conflict> conflicts = new ArrayList<>();
        byName.forEach((name, events) -> {
            if (differ(events.keySet().stream().map(ListedEvent::fields))
                    || differ(events.keySet().stream()
                            .filter(ListedEvent::isResultKnown)
                            .map(ListedEvent::resultFields))) {
                conflicts.add(new Conflict(name, named(name)));
            }
        });
        return conflicts;
    }

    private static boolean differ(Stream<List<ListedField>> fields) {
        return fields.map(ListedEvent::summaryOf).distinct().count() > 1;
    }

    Set<String> names() {
        return byName.keySet();
    }

    List<Item> named(String name) {
        return byName.getOrDefault(name, Map.of()).entrySet().stream()
                .map(entry -> new Item(entry.getKey(), spans.contains(name), List.copyOf(entry.getValue())))
                .toList();
    }
}
