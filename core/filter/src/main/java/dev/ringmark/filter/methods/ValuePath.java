package dev.ringmark.filter.methods;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that is recorded with each call, such as {@code total=this.cart.total}.
 *
 * @param label the field's name in the trace, if one was given
 * @param root {@link #THIS}, {@link #RETURN}, {@link #ALL_ARGUMENTS}, {@code arg1} and so on, or a parameter's name
 * @param fields that lead from the root to the value
 * @param inOperation whether it was marked with {@code by}, as one that tells operations apart
 */
public record ValuePath(@Nullable String label, String root, List<String> fields, boolean inOperation) {
    public static final String THIS = "this";
    public static final String RETURN = "return";
    public static final String ALL_ARGUMENTS = "args";

    private static final int MAX_FIELDS = 8;
    private static final String NAME = "[\\p{L}_$][\\p{L}\\p{N}_$]*";

    static ValuePath parse(String item) {
        String text = item.replaceFirst("^by(\\s*:|\\s+(?![\\s=.]))\\s*", "");
        int equals = text.indexOf('=');
        String label = equals < 0 ? null : text.substring(0, equals).strip();
        String path = text.substring(equals + 1).strip();
        List<String> steps = List.of((path.equals("*") ? ALL_ARGUMENTS : path).split("\\s*\\.\\s*", -1));
        if (path.contains("(")) {
            throw new IllegalArgumentException(
                    "\"" + path + "\" calls a method, which a probe never does; name the field that holds the value");
        } else if (steps.size() > MAX_FIELDS + 1) {
            throw new IllegalArgumentException("\"" + path + "\" passes more than " + MAX_FIELDS + " fields");
        } else if (!steps.stream().allMatch(step -> step.matches(NAME))) {
            throw new IllegalArgumentException(
                    "\"" + path + "\" is not a value; write args, arg1, return, or a path like this.cart.total");
        } else if (steps.get(0).matches("arg0+")) {
            throw new IllegalArgumentException("the first argument is arg1");
        } else if (steps.get(0).equals(ALL_ARGUMENTS) && (label != null || steps.size() > 1)) {
            throw new IllegalArgumentException("args stands for all arguments; write one of them, as in id=arg1.id");
        } else if (label != null && !label.matches("[A-Za-z_]\\w{0,63}")) {
            throw new IllegalArgumentException(
                    "\"" + label + "\" cannot name a field; use up to 64 ASCII letters, digits and _");
        }
        return new ValuePath(label, steps.get(0), steps.subList(1, steps.size()), !text.equals(item));
    }

    /** Without its label. */
    public String path() {
        return fields.isEmpty() ? root : root + "." + String.join(".", fields);
    }
}
