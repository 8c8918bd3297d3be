package dev.ringmark.filter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads filters and triggers by recursive descent. */
final class FilterParser {
    private final Scanner in;
    private final String text;
    private final List<String> triggerTexts = new ArrayList<>();
    private int comparisons;

    FilterParser(String text, String what) {
        this.text = text;
        in = new Scanner(text, what);
    }

    Filter filter() {
        return either(0);
    }

    List<Trigger> triggers() {
        List<Trigger> triggers = new ArrayList<>();
        do {
            int from = in.position();
            triggers.add(trigger());
            triggerTexts.add(text.substring(from - 1, in.position() - 1).strip());
        } while (in.skip(";") && !in.atEnd());
        if (!in.atEnd()) {
            throw in.expected("\"over\", \"if\", && or ||, a semicolon or the end");
        }
        return triggers;
    }

    List<String> triggerTexts() {
        triggers();
        return triggerTexts;
    }

    void expectEnd() {
        if (!in.atEnd()) {
            throw in.expected("&&, || or the end");
        }
    }

    private Trigger trigger() {
        String pattern = in.chunk();
        if (pattern.isEmpty()) {
            throw in.expected("an event's name or a pattern");
        }
        long overNs = in.skipWord("over") || in.skip(">") ? duration() : Trigger.ANY_EVENT;
        return new Trigger(pattern, overNs, in.skipWord("if") ? filter() : null);
    }

    private long duration() {
        int position = in.position();
        if (in.literal() instanceof Literal.Elapsed elapsed && elapsed.nanos() >= 0) {
            return elapsed.nanos();
        }
        throw in.mistake(position, "a duration such as 50ms is expected");
    }

    private Filter either(int depth) {
        Filter filter = both(depth);
        while (in.skip("||") || in.skipWord("or")) {
            filter = new Filter.Junction(false, filter, both(depth));
        }
        return filter;
    }

    private Filter both(int depth) {
        Filter filter = operand(depth);
        while (in.skip("&&") || in.skipWord("and")) {
            filter = new Filter.Junction(true, filter, operand(depth));
        }
        return filter;
    }

    private Filter operand(int depth) {
        if (depth > Filter.MAX_DEPTH) {
            throw in.mistake(in.position(), "it is nested more than " + Filter.MAX_DEPTH + " deep");
        } else if (in.skip("!") || in.skipWord("not")) {
            return new Filter.Not(operand(depth + 1));
        } else if (!in.skip("(")) {
            return comparison();
        }
        Filter inner = either(depth + 1);
        if (!in.skip(")")) {
            throw in.expected("&&, || or )");
        }
        return inner;
    }

    private Filter comparison() {
        if (++comparisons > Filter.MAX_COMPARISONS) {
            throw in.mistake(in.position(), "it has more than " + Filter.MAX_COMPARISONS + " comparisons");
        }
        Literal first = in.literal();
        if (first != null) {
            Operator operator = operator();
            if (operator == null) {
                throw in.expected("a comparison such as == or >");
            }
            int position = in.position();
            return checked(name(), operator.mirrored(), first, position);
        }
        int position = in.position();
        String name = name();
        Operator operator = operator();
        if (operator == null) {
            return checked(name, Operator.EQUAL, Literal.Word.TRUE, position);
        }
        Literal second = in.literal();
        if (second == null) {
            throw in.expected("a number, a duration, text in quotes, true, false or null");
        }
        return checked(name, operator, second, position);
    }

    private String name() {
        int position = in.position();
        String name = in.name();
        if (name == null || Character.isDigit(name.charAt(0))) {
            throw name == null ? in.expected("a field's name") : in.mistake(position, "a field's name is expected");
        } else if (name.startsWith("$") && ContextValue.named(name) == null) {
            throw in.mistake(position, name + " is not one of $name, $thread, $tid and $trace_id");
        }
        return name;
    }

    private @Nullable Operator operator() {
        if (in.skip("!=") || in.skip("<>")) {
            return Operator.NOT_EQUAL;
        } else if (in.skip("==") || in.skip("=")) {
            return Operator.EQUAL;
        } else if (in.skip("<=")) {
            return Operator.AT_MOST;
        } else if (in.skip(">=")) {
            return Operator.AT_LEAST;
        } else if (in.skip("<")) {
            return Operator.LESS;
        }
        return in.skip(">") ? Operator.GREATER : null;
    }

    /** Refuses what is wrong for every event. */
    private Filter checked(String name, Operator operator, Literal literal, int position) {
        Filter.Comparison comparison = new Filter.Comparison(name, operator, literal, position);
        ContextValue context = ContextValue.named(name);
        if (!operator.isEquality() && (literal instanceof Literal.Word || literal instanceof Literal.Text)) {
            throw in.mistake(position, literal.kind() + " can be compared only with == and !=");
        } else if (context != null && ValueTest.of(comparison, context.type()) == null) {
            throw in.mistake(position, ValueTest.mismatch(comparison, context.type()));
        }
        return comparison;
    }
}
