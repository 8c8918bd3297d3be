package dev.ringmark.decoder.select;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.filter.ContextValue;
import dev.ringmark.filter.Filter;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * A filter that can be tested on a span's two events together. An event's results are kept as one bit for each
 * comparison, of which there are at most {@link Filter#MAX_COMPARISONS}.
 */
final class SpanCondition {
    private final List<Filter.Comparison> comparisons;
    private final EventComparison[] tests;
    private final LongPredicate junctions;

    /** The bits of the comparisons that name a field, and not a thread or the like. */
    private final long ofFields;

    SpanCondition(Filter filter) {
        comparisons = filter.comparisons();
        tests = new EventComparison[comparisons.size()];
        long fields = 0;
        for (int i = 0; i < tests.length; i++) {
            tests[i] = new EventComparison(comparisons.get(i));
            fields |= ContextValue.named(comparisons.get(i).name()) == null ? 1L << i : 0;
        }
        ofFields = fields;
        junctions = bind(filter);
    }

    /** Whether these are span ends with a result field that the filter reads. */
    boolean readsResultOf(EventDefinition definition) {
        if (definition.spanPart() != SpanPart.END) {
            return false;
        }
        for (EventDefinition.Field field : definition.fields()) {
            for (Filter.Comparison comparison : comparisons) {
                if (comparison.path().get(0).equals(field.name())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The bits of the comparisons that hold for the event. */
    long compare(EventCursor event) {
        long bits = 0;
        for (int i = 0; i < tests.length; i++) {
            bits |= tests[i].test(event) ? 1L << i : 0;
        }
        return bits;
    }

    boolean holds(long bits) {
        return junctions.test(bits);
    }

    /** No field is in both events, and a comparison is false where its field is absent. The thread is the beginning's. */
    boolean holds(long beginning, long end) {
        return holds(beginning | (end & ofFields));
    }

    private LongPredicate bind(Filter filter) {
        if (filter instanceof Filter.Junction junction) {
            LongPredicate left = bind(junction.left());
            return junction.both() ? left.and(bind(junction.right())) : left.or(bind(junction.right()));
        } else if (filter instanceof Filter.Not not) {
            return bind(not.operand()).negate();
        }
        long bit = 1L << comparisons.indexOf(filter);
        return bits -> (bits & bit) != 0;
    }
}
