package dev.ringmark.decoder.select;

import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.ValueType;
import dev.ringmark.filter.ContextValue;
import dev.ringmark.filter.Filter;
import dev.ringmark.filter.Literal;
import dev.ringmark.filter.NearestNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the comparisons of a filter that name no field, or one of another type. */
public final class FilterFieldCheck {
    private FilterFieldCheck() {}

    public static List<String> about(Filter filter, List<EventDefinition> definitions) {
        Map<String, List<ValueType>> types = new HashMap<>();
        for (EventDefinition definition : definitions) {
            collect("", definition.fields(), types);
            collect("", definition.context(), types);
        }
        List<String> warnings = new ArrayList<>();
        for (Filter.Comparison comparison : filter.comparisons()) {
            String name = comparison.name();
            List<ValueType> found = types.get(name);
            if (found == null && ContextValue.named(name) == null) {
                warnings.add("no selected event has a field " + name + NearestNames.suggest(name, types.keySet()));
            } else if (found != null && found.stream().noneMatch(type -> suits(comparison.literal(), type))) {
                warnings.add("in no selected event can " + name + " be compared with "
                        + comparison.literal().kind());
            }
        }
        return warnings;
    }

    private static void collect(String prefix, List<Field> fields, Map<String, List<ValueType>> types) {
        for (Field field : fields) {
            types.computeIfAbsent(prefix + field.name(), name -> new ArrayList<>())
                    .add(field.type());
            if (field.type() instanceof ValueType.Struct struct) {
                collect(prefix + field.name() + ".", struct.fields(), types);
            }
        }
    }

    private static boolean suits(Literal literal, ValueType type) {
        if (literal == Literal.Word.NULL || type == ValueType.Simple.ANY) {
            return true;
        } else if (literal instanceof Literal.Numeric) {
            return type instanceof ValueType.Int
                    || type instanceof ValueType.Real
                    || type == ValueType.Simple.ENUMERATION;
        } else if (literal instanceof Literal.Text) {
            return type == ValueType.Simple.TEXT
                    || type == ValueType.Simple.ENUMERATION
                    || type == ValueType.Simple.UUID
                    || type == ValueType.Simple.INSTANT;
        }
        return type == (literal instanceof Literal.Elapsed ? ValueType.Simple.DURATION : ValueType.Simple.BOOLEAN);
    }
}
