package dev.ringmark.filter.methods;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One item of the option {@code method}: {@code [!]CLASS[::METHOD[(TYPES)]][{VALUES}]}.
 *
 * @param text as it was written. An annotation alone makes two selectors with the same text, for classes and methods.
 * @param parameters null for every overload
 */
public record MethodSelector(
        String text,
        boolean excludes,
        NamePattern type,
        NamePattern method,
        @Nullable List<NamePattern> parameters,
        List<ValuePath> values) {

    /** What stands for a constructor, as in a method reference. */
    public static final String CONSTRUCTOR = "new";

    /** As the last parameter, stands for any further ones. */
    static final String ANY_MORE = "..";

    /** Commas or semicolons separate them. Throws {@link IllegalArgumentException} for a wrong one. */
    public static List<MethodSelector> parseAll(String list) {
        return SelectorParser.parseAll(list);
    }

    /**
     * Whether it also matches what implements the interfaces and abstract methods that it names. A pattern for a
     * package or an annotation names none.
     */
    public boolean matchesImplementations() {
        return !excludes
                && !type.isAnnotation()
                && !type.text().endsWith("*")
                && !method.text().equals(CONSTRUCTOR)
                && !(method.text().equals("*") && SelectorParser.isPackage(type));
    }

    /** For the names of a method's parameter types, such as {@code java.lang.String[]}. */
    public boolean matchesParameters(List<String> types) {
        if (parameters == null) {
            return true;
        }
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i).text().equals(ANY_MORE)) {
                return true;
            } else if (i == types.size() || !parameters.get(i).matchesType(types.get(i))) {
                return false;
            }
        }
        return parameters.size() == types.size();
    }
}
