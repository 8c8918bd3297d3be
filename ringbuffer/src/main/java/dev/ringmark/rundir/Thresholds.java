package dev.ringmark.rundir;

import dev.ringmark.format.RecordedType;
import dev.ringmark.ring.Durations;
import java.util.ArrayList;
import java.util.List;

/** The least durations of the spans that a recording wants, by name. Of the rules that match a name, the last holds. */
final class Thresholds {
    static final Thresholds NONE = new Thresholds(List.of());

    private record Rule(EventSelection names, long thresholdNs) {}

    private final List<Rule> rules;

    private Thresholds(List<Rule> rules) {
        this.rules = rules;
    }

    /** Reads rules such as {@code 1ms,db:*=20ms,http:request=off}. */
    static Thresholds parse(String text) {
        List<Rule> rules = new ArrayList<>();
        for (String rule : text.split(",", -1)) {
            int equals = rule.lastIndexOf('=');
            String duration = rule.substring(equals + 1).strip();
            if (!rule.isBlank()) {
                rules.add(new Rule(
                        equals < 0 ? EventSelection.ALL : EventSelection.parse(List.of(rule.substring(0, equals))),
                        duration.equalsIgnoreCase("off") ? RecordedType.NO_THRESHOLD : Durations.parseNs(duration)));
            }
        }
        if (rules.isEmpty()) {
            throw new IllegalArgumentException("\"" + text + "\" holds no threshold; write one like 10ms or db:*=10ms");
        }
        return new Thresholds(rules);
    }

    long of(String name, long otherwiseNs) {
        long thresholdNs = otherwiseNs;
        for (Rule rule : rules) {
            if (rule.names().selects(name)) {
                thresholdNs = rule.thresholdNs();
            }
        }
        return thresholdNs;
    }
}
