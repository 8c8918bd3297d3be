package dev.ringmark.options;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An option whose value may differ by event: items of the form {@code [PATTERN=]VALUE}, separated by commas. */
public final class NameRules<T> {
    private record Rule<T>(EventSelection names, T value) {}

    private final List<Rule<T>> rules = new ArrayList<>();

    private NameRules() {}

    static <T> NameRules<T> none() {
        return new NameRules<>();
    }

    /** Throws {@link IllegalArgumentException} for a wrong one. */
    static <T> NameRules<T> parse(String text, Function<String, T> parser) {
        NameRules<T> parsed = new NameRules<>();
        for (String rule : text.split(",", -1)) {
            int equals = rule.lastIndexOf('=');
            if (!rule.isBlank()) {
                parsed.rules.add(new Rule<>(
                        equals < 0 ? EventSelection.ALL : EventSelection.parse(List.of(rule.substring(0, equals))),
                        parser.apply(rule.substring(equals + 1).strip())));
            }
        }
        if (parsed.rules.isEmpty()) {
            throw new IllegalArgumentException("\"" + text + "\" holds no value");
        }
        return parsed;
    }

    /** The values of the rules that match, in order. */
    public List<T> allFor(String name) {
        List<T> values = new ArrayList<>();
        for (Rule<T> rule : rules) {
            if (rule.names().selects(name)) {
                values.add(rule.value());
            }
        }
        return values;
    }

    public T lastFor(String name, T otherwise) {
        List<T> values = allFor(name);
        return values.isEmpty() ? otherwise : values.get(values.size() - 1);
    }

    public List<String> patterns() {
        return rules.stream().flatMap(rule -> rule.names().patterns().stream()).toList();
    }

    public List<T> values() {
        return rules.stream().map(Rule::value).toList();
    }
}
