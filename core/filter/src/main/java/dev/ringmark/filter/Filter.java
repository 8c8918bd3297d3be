package dev.ringmark.filter;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition on an event's fields and context, such as {@code qty > 100 && symbol == "AB*"}. */
public sealed interface Filter {
    int MAX_CHARS = 4096;
    int MAX_DEPTH = 16;
    int MAX_COMPARISONS = 64;

    /** Throws {@link IllegalArgumentException} with the position and cause of the first mistake. */
    static Filter parse(String text) {
        FilterParser parser = new FilterParser(text, "filter");
        Filter filter = parser.filter();
        parser.expectEnd();
        return filter;
    }

    /** Its comparisons, from left to right. */
    default List<Comparison> comparisons() {
        if (this instanceof Comparison comparison) {
            return List.of(comparison);
        } else if (this instanceof Not not) {
            return not.operand().comparisons();
        }
        Junction junction = (Junction) this;
        List<Comparison> all = new ArrayList<>(junction.left().comparisons());
        all.addAll(junction.right().comparisons());
        return all;
    }

    /** Whether it asks about any of these fields. */
    default boolean reads(List<Field> fields) {
        for (Comparison comparison : comparisons()) {
            if (ContextValue.named(comparison.name()) == null && comparison.typeIn(fields) != null) {
                return true;
            }
        }
        return false;
    }

    /** Both of two conditions, or either. */
    record Junction(boolean both, Filter left, Filter right) implements Filter {}

    /** The opposite of a condition. */
    record Not(Filter operand) implements Filter {}

    /**
     * One value against a constant. It is false for an event that lacks the value or has it in another type.
     *
     * @param name a field's, with dots to reach into nested records, or a {@link ContextValue}'s
     * @param position of the name in the text, from 1
     */
    record Comparison(String name, Operator operator, Literal literal, int position) implements Filter {
        public List<String> path() {
            return List.of(name.split("\\.", -1));
        }

        /** The type of the value among these fields, or null if there is no such value. */
        public @Nullable FieldType typeIn(List<Field> fields) {
            ContextValue context = ContextValue.named(name);
            if (context != null) {
                return context.type();
            }
            FieldType type = null;
            List<Field> scope = fields;
            for (String step : path()) {
                type = null;
                for (Field field : scope) {
                    type = field.name().equals(step) ? field.type() : type;
                }
                scope = type instanceof FieldType.Struct struct ? struct.fields() : List.of();
            }
            return type;
        }
    }
}
