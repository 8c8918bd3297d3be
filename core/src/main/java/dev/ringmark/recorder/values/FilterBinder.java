package dev.ringmark.recorder.values;

import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.lookup;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.filter.ContextValue;
import dev.ringmark.filter.Filter;
import dev.ringmark.filter.ValueTest;
import dev.ringmark.format.EventType;
import dev.ringmark.format.FieldType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a filter into a handle of {@link FieldSource#TEST} for one definition, which the JIT compiler reduces to the
 * comparisons themselves.
 *
 * @param stored the type as the recording stores it. A filter cannot ask about an omitted field, which would give it away.
 */
public record FilterBinder(EventType defined, EventType stored, FieldSource source) {
    public static final MethodHandle TRUE = ofNoSlots(MethodHandles.constant(boolean.class, true));
    public static final MethodHandle FALSE = MethodHandles.empty(FieldSource.TEST);

    public MethodHandle bind(Filter filter) {
        if (filter instanceof Filter.Junction junction) {
            MethodHandle right = bind(junction.right());
            return junction.both()
                    ? guardWithTest(bind(junction.left()), right, FALSE)
                    : guardWithTest(bind(junction.left()), TRUE, right);
        } else if (filter instanceof Filter.Not not) {
            return guardWithTest(bind(not.operand()), FALSE, TRUE);
        }
        Filter.Comparison comparison = (Filter.Comparison) filter;
        FieldType type = comparison.typeIn(stored.fields());
        ValueTest test = type == null ? null : ValueTest.of(comparison, type);
        if (test == null) {
            return FALSE;
        }
        ContextValue context = ContextValue.named(comparison.name());
        return context == null ? bindField(comparison.path(), test) : bindContext(context, test);
    }

    private MethodHandle bindField(List<String> path, ValueTest test) {
        int field = 0;
        while (!defined.fields().get(field).name().equals(path.get(0))) {
            field++;
        }
        FieldType type = defined.fields().get(field).type();
        if (type instanceof FieldType.MaybeNull) {
            return filterReturnValue(source.object(field), leaf("testNested", test, path.subList(1, path.size())));
        } else if (type instanceof FieldType.Real) {
            return filterReturnValue(
                    source.bits(field), leaf(type.fixedBytes() == Float.BYTES ? "testFloat" : "testDouble", test));
        } else if (type instanceof FieldType.Text) {
            MethodHandle withSlots =
                    MethodHandles.dropArguments(leaf("testText", test), 2, FieldSource.TEST.parameterList());
            MethodHandle bits = MethodHandles.dropArguments(source.bits(field), 0, Object.class);
            MethodHandle swapped = MethodHandles.foldArguments(withSlots, bits);
            return MethodHandles.foldArguments(swapped, source.object(field));
        }
        MethodHandle value = source.bits(field);
        if (type instanceof FieldType.Int integer) {
            value = filterReturnValue(
                    value, Handles.of(lookup(), SlotValues.class, "integerOf").bindTo(integer));
        }
        return filterReturnValue(
                value,
                Handles.of(lookup(), ValueTest.Integers.class, "testLong").bindTo(test));
    }

    private MethodHandle bindContext(ContextValue context, ValueTest test) {
        if (context == ContextValue.NAME) {
            return test.test(defined.name()) ? TRUE : FALSE;
        } else if (context == ContextValue.TRACE_ID
                && test instanceof ValueTest.Texts texts
                && texts.glob().exact() != null) {
            return ofNoSlots(leaf("isRequest", TraceId.of(texts.glob().exact()), texts.negated()));
        }
        String method =
                context == ContextValue.THREAD ? "testThread" : context == ContextValue.TID ? "testTid" : "testRequest";
        return ofNoSlots(leaf(method, test));
    }

    private static MethodHandle leaf(String method, Object... constants) {
        return insertArguments(Handles.of(lookup(), FilterBinder.class, method), 0, constants);
    }

    private static MethodHandle ofNoSlots(MethodHandle test) {
        return MethodHandles.dropArguments(test, 0, FieldSource.TEST.parameterList());
    }

    static boolean testFloat(ValueTest.Reals test, long bits) {
        return test.testDouble(Float.intBitsToFloat((int) bits));
    }

    static boolean testDouble(ValueTest.Reals test, long bits) {
        return test.testDouble(Double.longBitsToDouble(bits));
    }

    static boolean testText(ValueTest test, long bits, @Nullable Object text) {
        return test.test(text instanceof Spelling spelling ? spelling.spell(bits, new StringBuilder()) : text);
    }

    static boolean testNested(ValueTest test, List<String> path, @Nullable Object outer) {
        Object value = outer;
        for (String step : path) {
            value = value instanceof Map<?, ?> members ? members.get(step) : null;
        }
        return test.test(value);
    }

    static boolean testThread(ValueTest test) {
        return test.test(Thread.currentThread().getName());
    }

    static boolean testTid(ValueTest.Integers test) {
        return test.testLong(Thread.currentThread().getId());
    }

    static boolean testRequest(ValueTest test) {
        TraceId id = RequestContext.current();
        return test.test((id.high() | id.low()) == 0 ? null : id);
    }

    static boolean isRequest(TraceId wanted, boolean negated) {
        TraceId id = RequestContext.current();
        return (id.high() == wanted.high() && id.low() == wanted.low()) != negated;
    }
}
