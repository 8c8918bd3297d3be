package dev.ringmark.recorder.writer;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.filter.ContextValue;
import dev.ringmark.filter.Filter;
import dev.ringmark.filter.ValueTest;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a filter to conditional jumps, which the JIT compiler reduces to plain comparisons.
 *
 * @param fields as the recording stores them. A filter cannot test an omitted field, which would leak its value.
 * @param traceId may hold null, meaning the current thread's
 */
record FilterCode(
        MethodBuilder code,
        String eventName,
        List<Field> fields,
        Map<String, FieldVariables> values,
        Variable traceId) {
    private static final Method TEST_INTEGER = Methods.of(FilterCode.class, "testInteger");
    private static final Method TEST_BOOLEAN = Methods.of(ValueTest.Integers.class, "testLong");
    private static final Method TEST_REAL = Methods.of(FilterCode.class, "testReal");
    private static final Method TEST_TEXT = Methods.of(FilterCode.class, "testText");
    private static final Method TEST_PAIR = Methods.of(FilterCode.class, "testPair");
    private static final Method TEST_OBJECT = Methods.of(ValueTest.class, "test");
    private static final Method TEST_THREAD = Methods.of(FilterCode.class, "testThread");
    private static final Method TEST_TID = Methods.of(FilterCode.class, "testTid");
    private static final Method TEST_REQUEST = Methods.of(FilterCode.class, "testRequest");
    private static final Method IS_REQUEST = Methods.of(FilterCode.class, "isRequest");

    /** A null filter accepts every event. */
    void jumpUnless(@Nullable Filter filter, Label target) {
        if (filter != null) {
            jumpIf(false, filter, target);
        }
    }

    private void jumpIf(boolean outcome, Filter filter, Label target) {
        if (filter instanceof Filter.Not not) {
            jumpIf(!outcome, not.operand(), target);
        } else if (filter instanceof Filter.Junction junction) {
            Label decided = code.label();
            boolean deciding = !junction.both();
            jumpIf(deciding, junction.left(), outcome == deciding ? target : decided);
            jumpIf(outcome, junction.right(), target);
            code.place(decided);
        } else {
            compare(outcome, (Filter.Comparison) filter, target);
        }
    }

    private void compare(boolean outcome, Filter.Comparison comparison, Label target) {
        FieldType type = comparison.typeIn(fields);
        ValueTest test = type == null ? null : ValueTest.of(comparison, type);
        ContextValue context = ContextValue.named(comparison.name());
        if (type == null || test == null || context == ContextValue.NAME) {
            if ((test != null && test.test(eventName)) == outcome) {
                code.jump(target);
            }
        } else if (context != null) {
            testContext(context, test);
            code.jumpIf(outcome, target);
        } else {
            Label next = code.label();
            Label ifNull = test.test(null) == outcome ? target : next;
            FieldVariables value = reach(comparison.path(), ifNull);
            if (test instanceof ValueTest.Nulls nulls && value instanceof FieldVariables.Tagged) {
                if (nulls.negated() == outcome) {
                    code.jump(target);
                }
            } else {
                testValue(value, type, test);
                code.jumpIf(outcome, target);
            }
            code.place(next);
        }
    }

    /** Follows the path to a field, and jumps if it or any enclosing record is null. */
    private FieldVariables reach(List<String> path, Label ifNull) {
        FieldVariables value = Objects.requireNonNull(values.get(path.get(0)));
        for (int step = 1; value instanceof FieldVariables.Tagged tagged; step++) {
            code.push(tagged.present());
            code.jumpIf(false, ifNull);
            if (step == path.size()) {
                break;
            }
            value = tagged.part(path.get(step));
        }
        return value;
    }

    private void testValue(FieldVariables value, FieldType type, ValueTest test) {
        if (value instanceof FieldVariables.Text text) {
            code.call(TEST_TEXT, test, text.text(), text.bitsOperand());
        } else if (value instanceof FieldVariables.Elements elements) {
            code.call(TEST_OBJECT, test, elements.array());
        } else if (value instanceof FieldVariables.Tagged box && type instanceof FieldType.Boxed boxed) {
            testValue(box.part(FieldVariables.Tagged.CONTENT), boxed.value(), test);
        } else if (value instanceof FieldVariables.Tagged pair) {
            List<Variable> halves = FieldVariables.variablesOf(pair.parts());
            code.call(TEST_PAIR, test, type, halves.get(0), halves.get(1));
        } else if (type instanceof FieldType.Bool) {
            code.call(TEST_BOOLEAN, test, ((FieldVariables.Scalar) value).bits());
        } else {
            code.call(
                    type instanceof FieldType.Int ? TEST_INTEGER : TEST_REAL,
                    test,
                    type,
                    ((FieldVariables.Scalar) value).bits());
        }
    }

    private void testContext(ContextValue context, ValueTest test) {
        if (context != ContextValue.TRACE_ID) {
            code.call(context == ContextValue.THREAD ? TEST_THREAD : TEST_TID, test);
        } else if (test instanceof ValueTest.Texts texts && texts.glob().exact() != null) {
            code.call(IS_REQUEST, TraceId.of(texts.glob().exact()), texts.negated(), traceId);
        } else {
            code.call(TEST_REQUEST, test, traceId);
        }
    }

    static boolean testInteger(ValueTest.Integers test, FieldType.Int type, long bits) {
        return test.testLong(Encoding.integerOf(type, bits));
    }

    static boolean testReal(ValueTest.Reals test, FieldType.Real type, long bits) {
        return test.testDouble(Encoding.realOf(type, bits));
    }

    static boolean testText(ValueTest test, @Nullable Object text, long bits) {
        return test.test(Encoding.stringOf(text, bits));
    }

    static boolean testPair(ValueTest test, FieldType.Pair type, long first, long second) {
        if (type == FieldType.Pair.UUID) {
            return test.test(new UUID(first, second));
        }
        return test.test(
                type == FieldType.Pair.INSTANT
                        ? Instant.ofEpochSecond(first, second)
                        : Duration.ofSeconds(first, second));
    }

    static boolean testThread(ValueTest test) {
        return test.test(Thread.currentThread().getName());
    }

    static boolean testTid(ValueTest.Integers test) {
        return test.testLong(Thread.currentThread().getId());
    }

    static boolean testRequest(ValueTest test, @Nullable TraceId given) {
        TraceId id = given == null ? RequestContext.current() : given;
        return test.test((id.high() | id.low()) == 0 ? null : id);
    }

    static boolean isRequest(TraceId wanted, boolean negated, @Nullable TraceId given) {
        TraceId id = given == null ? RequestContext.current() : given;
        return (id.high() == wanted.high() && id.low() == wanted.low()) != negated;
    }
}
