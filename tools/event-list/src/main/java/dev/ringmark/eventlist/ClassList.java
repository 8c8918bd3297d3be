package dev.ringmark.eventlist;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The event list of one top-level class: what it and its nested classes define.
 *
 * @param className its binary name
 * @param sourceFile the name of its source file, without directories
 * @param dynamicLines the lines of definitions whose name, format or record is computed at run time
 * @param variables what fields hold, by {@code binary.ClassName#field}
 * @param spans the names of the events, defined anywhere, on which it begins spans
 */
public record ClassList(
        String className,
        String sourceFile,
        List<Definition> definitions,
        List<Integer> dynamicLines,
        Map<String, Binding> variables,
        Set<String> spans) {

    /** One call of {@code define}. */
    public record Definition(ListedEvent event, int line) {}

    /** The one value that a variable ever holds. */
    public sealed interface Binding {}

    /** The result of a {@code define}, with null for each argument that is not constant. A tracepoint has no format. */
    public record Defined(
            @Nullable String name,
            @Nullable String format,
            @Nullable ResultType result) implements Binding {}

    /** An alias of a field of another class, which may be recompiled without this one. */
    public record Alias(String variable) implements Binding {}

    public ClassList {
        definitions = List.copyOf(definitions);
        dynamicLines = List.copyOf(dynamicLines);
        variables = Collections.unmodifiableSortedMap(new TreeMap<>(variables));
        spans = Collections.unmodifiableSortedSet(new TreeSet<>(spans));
    }

    public boolean isEmpty() {
        return definitions.isEmpty() && dynamicLines.isEmpty() && variables.isEmpty() && spans.isEmpty();
    }

    /** Such as {@code com.shop.Cart (Cart.java:12)}. */
    public String place(int line) {
        return className + " (" + sourceFile + ":" + line + ")";
    }
}
