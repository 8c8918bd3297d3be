package dev.ringmark.rundir;

import dev.ringmark.filter.Filter;
import dev.ringmark.filter.NearestNames;
import dev.ringmark.filter.Trigger;
import dev.ringmark.filter.ValueTest;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.options.EventOptions;
import dev.ringmark.options.EventSelection;
import dev.ringmark.options.RecordingOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a recording's options that match no known event type, which are most likely typos.
 *
 * @param mistakes comparisons that are of the wrong type in every event that has their field
 * @param warnings names that match nothing, though a class that loads later may define them
 */
public record SelectionCheck(List<String> mistakes, List<String> warnings) {
    /**
     * Checks options against types as they are defined.
     *
     * @param defined whether the recording selects them or not
     */
    public static SelectionCheck of(RecordingOptions options, List<EventType> defined) {
        Set<ServiceNote> omitted = new HashSet<>();
        for (EventType type : defined) {
            if (options.selects(type)) {
                options.events()
                        .omissionsThatMatch(type)
                        .forEach(pattern -> omitted.add(ServiceNote.ofOmission(pattern)));
            }
        }
        return of(options, defined, List.of(), omitted, true);
    }

    /** Checks options against what their recording turned out to hold.  */
    public static SelectionCheck afterwards(RecordingOptions options, List<KnownTypes> traces) {
        return of(
                options,
                traces.stream().flatMap(types -> types.declared().stream()).toList(),
                traces.stream().flatMap(types -> types.otherNames().stream()).toList(),
                traces.stream().flatMap(types -> types.notes().stream()).collect(Collectors.toSet()),
                false);
    }

    private static SelectionCheck of(
            RecordingOptions options,
            List<EventType> defined,
            List<String> otherNames,
            Set<ServiceNote> notes,
            boolean hasAllFields) {
        SelectionCheck check = new SelectionCheck(new ArrayList<>(), new ArrayList<>());
        EventOptions events = options.events();
        // A trace's types are all selected already, and with the agent include some that no pattern names.
        List<EventType> selected = defined.stream()
                .filter(type -> !hasAllFields || options.selects(type))
                .toList();
        List<String> wanted = new ArrayList<>(events.names().patterns());
        for (String change : options.switches()) {
            if (change.startsWith(RecordingOptions.ENABLE)) {
                wanted.add(change.substring(1));
            }
        }
        check.checkPatterns(
                "event",
                wanted,
                Stream.concat(namesOf(defined).stream(), otherNames.stream()).toList());

        List<String> refining = new ArrayList<>(events.thresholds().patterns());
        refining.addAll(events.shares().patterns());
        refining.addAll(events.limits().patterns());
        refining.addAll(events.omissions().patterns());
        refining.addAll(events.stacks() == null ? List.of() : events.stacks().patterns());
        events.triggers().forEach(trigger -> refining.add(trigger.pattern()));
        check.checkPatterns("recorded event", refining, namesOf(selected));
        check.checkOmissions(events.omissions().values(), notes, selected);

        List<EventType> stored = selected.stream()
                .map(type -> events.apply(type, RecordedType.NO_THRESHOLD).type())
                .toList();
        check.checkFilter("filter", events.filter(), stored);
        for (Trigger trigger : events.triggers()) {
            check.checkFilter(
                    "trigger",
                    trigger.filter(),
                    stored.stream().filter(type -> trigger.watches(type.name())).toList());
        }
        return check;
    }

    public List<String> all() {
        return Stream.concat(mistakes.stream(), warnings.stream()).toList();
    }

    private static List<String> namesOf(List<EventType> types) {
        return types.stream().map(EventType::name).toList();
    }

    private void checkPatterns(String what, List<String> patterns, List<String> names) {
        for (String pattern : new LinkedHashSet<>(patterns)) {
            boolean excludes = pattern.startsWith("!");
            String plain = pattern.substring(excludes ? 1 : 0);
            if (names.stream().noneMatch(name -> EventSelection.matches(plain, name))) {
                warnings.add("no " + what + " matches '" + plain + (excludes ? "' to exclude" : "'")
                        + NearestNames.suggest(plain, names));
            }
        }
    }

    private void checkOmissions(List<String> patterns, Set<ServiceNote> notes, List<EventType> types) {
        for (String pattern : patterns) {
            if (!notes.contains(ServiceNote.ofOmission(pattern))) {
                warnings.add("no recorded event has a field '" + pattern + "' to omit"
                        + NearestNames.suggest(pattern, fieldNames(types)));
            }
        }
    }

    private void checkFilter(String what, @Nullable Filter filter, List<EventType> types) {
        for (Filter.Comparison comparison :
                filter == null || types.isEmpty() ? List.<Filter.Comparison>of() : filter.comparisons()) {
            String place = "at position " + comparison.position() + " of the " + what + ", ";
            List<FieldType> found = types.stream()
                    .map(type -> comparison.typeIn(type.allFields()))
                    .filter(Objects::nonNull)
                    .toList();
            if (found.isEmpty()) {
                warnings.add(place + "no recorded event has a field '" + comparison.name() + "'"
                        + NearestNames.suggest(comparison.name(), fieldNames(types)));
            } else if (found.stream().allMatch(type -> ValueTest.of(comparison, type) == null)) {
                mistakes.add(place + ValueTest.mismatch(comparison, found.get(0)));
            }
        }
    }

    private static Set<String> fieldNames(List<EventType> types) {
        Set<String> names = new HashSet<>();
        for (EventType type : types) {
            addNames(type.allFields(), "", names);
        }
        return names;
    }

    private static void addNames(List<Field> fields, String prefix, Set<String> names) {
        for (Field field : fields) {
            names.add(prefix + field.name());
            if (field.type() instanceof FieldType.Struct struct) {
                addNames(struct.fields(), prefix + field.name() + ".", names);
            }
        }
    }
}
