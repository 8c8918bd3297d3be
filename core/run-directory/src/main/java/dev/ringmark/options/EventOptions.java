package dev.ringmark.options;

import dev.ringmark.filter.Filter;
import dev.ringmark.filter.Trigger;
import dev.ringmark.format.Durations;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options that say which events a recording wants, and what it stores of each.
 *
 * @param level null if none was given
 * @param stacks the events that get a stack trace, or null for none
 * @param omissions the names of the fields that are left out
 */
public record EventOptions(
        EventSelection names,
        @Nullable EventLevel level,
        @Nullable Filter filter,
        NameRules<Long> thresholds,
        NameRules<Double> shares,
        NameRules<Rates.Limit> limits,
        boolean withTraceId,
        @Nullable EventSelection stacks,
        NameRules<String> omissions,
        List<Trigger> triggers) {

    /** The only value of {@link OptionKey#CONTEXT} besides {@code none}. */
    public static final String TRACE_ID_CONTEXT = "trace-id";

    private static final String FAILURE = "failure";

    static EventOptions parse(Map<OptionKey, String> given) {
        String names = given.get(OptionKey.EVENTS);
        String level = given.get(OptionKey.LEVEL);
        String filter = given.get(OptionKey.FILTER);
        String context = given.get(OptionKey.CONTEXT);
        String stacks = given.get(OptionKey.STACK);
        String triggers = given.get(OptionKey.TRIGGER);
        String thresholds = given.get(OptionKey.THRESHOLD);
        String shares = given.get(OptionKey.SAMPLE);
        String limits = given.get(OptionKey.RATE_LIMIT);
        String omissions = given.get(OptionKey.OMIT);
        // The null checks avoid linking method references for unset options, which would slow a service's startup.
        return new EventOptions(
                names == null ? EventSelection.ALL : EventSelection.parse(List.of(names)),
                level == null ? null : EventLevel.parse(level),
                filter == null ? null : Filter.parse(filter),
                thresholds == null ? NameRules.none() : NameRules.parse(thresholds, EventOptions::thresholdNs),
                shares == null ? NameRules.none() : NameRules.parse(shares, Rates::parseShare),
                limits == null ? NameRules.none() : NameRules.parse(limits, Rates.Limit::parse),
                context == null ? given.containsKey(OptionKey.AUTO) : asksForTraceId(context),
                stacks == null ? null : EventSelection.parse(List.of(stacks)),
                omissions == null ? NameRules.none() : NameRules.parse(omissions, EventOptions::fieldPattern),
                triggers == null ? List.of() : Trigger.parseAll(triggers));
    }

    /** How the recording stores a type whose definition has that threshold. */
    public RecordedType apply(EventType type, long ownThresholdNs) {
        List<String> omitted = omissions.allFor(type.name());
        EventType stored = omitted.isEmpty() ? type : without(type, omitted);
        long thresholdNs = thresholds.lastFor(type.name(), ownThresholdNs);
        // A filter on the result can only run at the span's end, so the span is written there as one event.
        if (thresholdNs == RecordedType.NO_THRESHOLD && filtersResultOf(stored)) {
            thresholdNs = 0;
        }
        return new RecordedType(stored, withTraceId, stacks != null && stacks.selects(type.name()), thresholdNs);
    }

    private boolean filtersResultOf(EventType stored) {
        return filter != null && filter.reads(stored.result().fields());
    }

    private static EventType without(EventType type, List<String> patterns) {
        List<Field> kept = without(type.fields(), patterns);
        List<Field> keptResults = without(type.result().fields(), patterns);
        for (Field own : type.fields()) {
            // A result field that repeats an omitted name has a suffix, which the pattern lacks.
            if (without(List.of(own), patterns).isEmpty()) {
                keptResults = without(keptResults, List.of(own.name() + "_2"));
            }
        }
        // The format is dropped if it would name omitted fields.
        return new EventType(
                type.id(),
                type.name(),
                kept.equals(type.fields()) ? type.format() : "",
                kept,
                type.level(),
                type.description(),
                keptResults.equals(type.result().fields()) ? type.result() : new SpanResult("", keptResults));
    }

    /** Whether the text of the failures of that type's spans is left out. */
    public boolean omitsFailure(EventType type) {
        return !omissions.allFor(type.name()).isEmpty()
                && selectionOf(omissions.allFor(type.name())).selects(FAILURE);
    }

    /** The patterns of {@link #omissions} that leave something of that type out. */
    public List<String> omissionsThatMatch(EventType type) {
        List<String> matching = new ArrayList<>();
        for (String pattern : omissions.allFor(type.name())) {
            if (selectionOf(List.of(pattern)).selects(FAILURE)
                    || !without(type.allFields(), List.of(pattern)).equals(type.allFields())) {
                matching.add(pattern);
            }
        }
        return matching;
    }

    /** Matches at any depth, ignoring case, {@code _} and {@code -}: omitting too much is the safer mistake. */
    private static List<Field> without(List<Field> fields, List<String> patterns) {
        return without(fields, selectionOf(patterns), "");
    }

    private static EventSelection selectionOf(List<String> fieldPatterns) {
        List<String> plain = new ArrayList<>();
        for (String pattern : fieldPatterns) {
            plain.add(plain(pattern));
        }
        return new EventSelection(plain);
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }

    private static List<Field> without(List<Field> fields, EventSelection omitted, String prefix) {
        List<Field> kept = new ArrayList<>();
        for (Field field : fields) {
            String name = plain(field.name());
            if (omitted.selects(name) || omitted.selects(prefix + name)) {
                continue;
            }
            if (field.type() instanceof FieldType.Struct struct) {
                List<Field> members = without(struct.fields(), omitted, prefix + name + ".");
                if (!members.isEmpty()) {
                    kept.add(new Field(field.name(), new FieldType.Struct(members), field.unit()));
                }
            } else {
                kept.add(field);
            }
        }
        return kept;
    }

    private static long thresholdNs(String text) {
        return text.equalsIgnoreCase("off") ? RecordedType.NO_THRESHOLD : Durations.parseNs(text);
    }

    private static String fieldPattern(String text) {
        if (!text.matches("[\\w.*-]+")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a field's name as a trace has it; write it like"
                    + " password, *token or shop:login=user.email");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    private static boolean asksForTraceId(String text) {
        String word = plain(text.strip());
        if (!word.equals("traceid") && !word.equals("none")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a context; use " + TRACE_ID_CONTEXT + " or none");
        }
        return word.equals("traceid");
    }
}
