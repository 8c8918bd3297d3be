package dev.ringmark.decoder.select;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FieldValue;
import dev.ringmark.filter.ContextValue;
import dev.ringmark.filter.Filter;
import dev.ringmark.filter.Literal;
import dev.ringmark.filter.Operator;
import dev.ringmark.filter.ValueTest;
import dev.ringmark.format.FieldType;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One comparison of a filter, made ready for every type, since a variant's differs from event to event. */
final class EventComparison implements Predicate<EventCursor> {
    private final FieldValue field;
    private final @Nullable ContextValue context;
    private final boolean negated;
    private final boolean asksForNull;
    private final @Nullable ValueTest signed;
    private final @Nullable ValueTest unsigned;
    private final @Nullable ValueTest binary32;
    private final @Nullable ValueTest binary64;
    private final @Nullable ValueTest bool;
    private final @Nullable ValueTest text;
    private final @Nullable ValueTest duration;

    EventComparison(Filter.Comparison comparison) {
        field = new FieldValue(comparison.name());
        context = ContextValue.named(comparison.name());
        negated = comparison.operator() == Operator.NOT_EQUAL;
        asksForNull = comparison.literal() == Literal.Word.NULL;
        signed = ValueTest.of(comparison, new FieldType.Int(Long.BYTES, true, false, 10));
        unsigned = ValueTest.of(comparison, new FieldType.Int(Long.BYTES, false, false, 10));
        binary32 = ValueTest.of(comparison, new FieldType.Real(Float.BYTES));
        binary64 = ValueTest.of(comparison, new FieldType.Real(Double.BYTES));
        bool = ValueTest.of(comparison, new FieldType.Bool());
        text = ValueTest.of(comparison, FieldType.TEXT);
        duration = ValueTest.of(comparison, FieldType.Pair.DURATION);
    }

    static Predicate<EventCursor> bind(Filter filter) {
        if (filter instanceof Filter.Junction junction) {
            Predicate<EventCursor> left = bind(junction.left());
            return junction.both() ? left.and(bind(junction.right())) : left.or(bind(junction.right()));
        }
        return filter instanceof Filter.Not not
                ? bind(not.operand()).negate()
                : new EventComparison((Filter.Comparison) filter);
    }

    @Override
    public boolean test(EventCursor event) {
        if (context != null) {
            return switch (context) {
                case NAME -> holds(text, event.definition().name());
                case THREAD -> holds(text, Objects.requireNonNullElse(event.threadName(), ""));
                case TID -> holds(signed, event.threadId());
                case TRACE_ID -> holds(text, traceIdOf(event));
            };
        }
        FieldValue.Kind kind = field.read(event);
        if (asksForNull) {
            return kind != FieldValue.Kind.ABSENT && (kind == FieldValue.Kind.NULL) != negated;
        }
        return switch (kind) {
            case ABSENT, BYTES, COMPOUND -> false;
            case NULL -> negated;
            case SIGNED, UNSIGNED -> holdsForInteger(kind == FieldValue.Kind.SIGNED ? signed : unsigned);
            case BINARY32 -> binary32 instanceof ValueTest.Reals reals && reals.testDouble(field.real());
            case BINARY64 -> binary64 instanceof ValueTest.Reals reals && reals.testDouble(field.real());
            case BOOLEAN -> holds(bool, field.integer());
            case TEXT -> holds(text, field.text());
            case DURATION -> holds(duration, field.duration());
        };
    }

    /** An enumeration compares with a number by its value, and with text by its label. */
    private boolean holdsForInteger(@Nullable ValueTest number) {
        return number != null ? holds(number, field.integer()) : field.text() != null && holds(text, field.text());
    }

    private static boolean holds(@Nullable ValueTest test, long value) {
        return test instanceof ValueTest.Integers integers && integers.testLong(value);
    }

    private static boolean holds(@Nullable ValueTest test, @Nullable Object value) {
        return test != null && test.test(value);
    }

    private static @Nullable String traceIdOf(EventCursor event) {
        HexFormat hex = HexFormat.of();
        return (event.traceIdHigh() | event.traceIdLow()) == 0
                ? null
                : hex.toHexDigits(event.traceIdHigh()) + hex.toHexDigits(event.traceIdLow());
    }
}
