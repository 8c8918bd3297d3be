package dev.ringmark.recorder.writer;

import dev.ringmark.filter.Filter;
import dev.ringmark.filter.Trigger;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.SpanPart;
import dev.ringmark.recorder.bytecode.ClassBuilder;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Generates the methods that write spans to one recording: as two events each, or under a threshold as one or none. */
final class SpanRecordingCode {
    static final Method DURATION = Methods.of(SpanRecordingCode.class, "duration");

    private static final Method OMIT_TEXT = Methods.of(SpanRecordingCode.class, "omitText");
    private static final Method FIRED = Methods.of(SnapshotTrigger.class, "firedBySpan");
    private static final Method INVERT = Methods.of(SpanRecordingCode.class, "invert");
    private static final Method IS_BELOW = Methods.of(SpanRecordingCode.class, "isBelow");

    /** The value of {@link #start} for a span whose end this recording ignores. */
    private static final long IGNORED = Long.MIN_VALUE;

    /**
     * The span's start time. Both of its events are skipped or neither is, so that sampling leaves no half spans. For a
     * skipped span that a trigger still watches, the bits are inverted, which makes it negative.
     */
    final Variable start = new Variable(long.class);

    private final Variable durationNs = new Variable(long.class);
    private final RecordingTarget destination;
    private final SpanGenerator.SpanState span;
    private final EventType stored;
    private final boolean isWhole;
    private final boolean isWatched;
    private final boolean filtersAtEnd;

    SpanRecordingCode(RecordingTarget destination, SpanGenerator.SpanState span) {
        this.destination = destination;
        this.span = span;
        stored = destination.recorded().type();
        isWhole = destination.recorded().hasThreshold();
        isWatched = !destination.triggers().isEmpty();
        Filter filter = destination.filter();
        filtersAtEnd = isWhole && filter != null && filter.reads(stored.result().fields());
    }

    /** The variables that must survive from the span's beginning to its end. */
    List<Variable> kept() {
        List<Variable> kept = new ArrayList<>(List.of(start, span.id(), span.traceId()));
        if (isWhole || isWatched) {
            kept.addAll(span.arguments().recordedVariables());
        }
        return kept;
    }

    /** The generated method returns the {@link #start}. */
    MethodBuilder addBegin(ClassBuilder type, String name) {
        List<Variable> taken = new ArrayList<>(List.of(span.id(), span.traceId()));
        taken.addAll(span.arguments().recordedVariables());
        MethodBuilder code = type.staticMethod(name, long.class, taken);
        Map<String, FieldVariables> values = new HashMap<>(span.arguments().values(code));
        Label ignored = code.label();
        EventCode event = new EventCode(code, destination, span.traceId());
        Label begun = code.label();
        Label skipped = code.label();
        if (!filtersAtEnd) {
            filters(code, stored.fields(), values).jumpUnless(destination.filter(), ignored);
        }
        if (isWhole) {
            event.readClock();
        } else {
            event.admit(destination.eventsPerSpan(), isWatched ? skipped : ignored);
            event.captureStack();
            event.readClock();
            List<Field> fields = fieldsOf(SpanPart.BEGIN, values);
            event.claim(SpanPart.BEGIN.eventId(stored), fields, values, begun);
            event.publish(fields, values);
        }
        code.place(begun);
        code.returnValue(event.timeNs);
        event.catchFailures(destination.eventsPerSpan());
        code.jump(ignored);

        code.place(skipped);
        event.readClock();
        code.call(INVERT, event.timeNs);
        code.store(event.timeNs);
        code.returnValue(event.timeNs);
        code.place(ignored);
        code.returnValue(IGNORED);
        code.preventInlining();
        return code;
    }

    MethodBuilder addEnd(ClassBuilder type, String name) {
        List<Variable> taken = kept();
        taken.add(span.failure());
        taken.addAll(span.result().recordedVariables());
        MethodBuilder code = type.staticMethod(name, void.class, taken);
        Label done = code.label();
        jumpIfBelow(code, start, isWatched ? IGNORED + 1 : 0, done);
        if (destination.omitsFailure()) {
            code.call(OMIT_TEXT, span.failure());
            code.store(span.failure());
        }
        Map<String, FieldVariables> values = new HashMap<>(span.result().values(code));
        if (isWhole || isWatched) {
            values.putAll(span.arguments().values(code));
        }
        FilterCode filters = filters(code, stored.allFields(), values);
        code.clear(durationNs);
        Label written = code.label();

        EventCode event = new EventCode(code, destination, span.traceId());
        event.readClock();
        if (filtersAtEnd) {
            filters.jumpUnless(destination.filter(), done);
        }
        if (isWatched && !isWhole) {
            Label kept = code.label();
            code.call(IS_BELOW, start, 0L);
            code.jumpIf(false, kept);
            code.call(INVERT, start);
            code.store(start);
            measure(code, event);
            code.jump(written);
            code.place(kept);
        }
        if (isWhole || isWatched) {
            measure(code, event);
        }
        if (isWhole) {
            jumpIfBelow(code, durationNs, destination.recorded().thresholdNs(), written);
            // Throttled after the threshold check, so that short spans do not use up the rate limit.
            event.admit(1, written);
            event.captureStack();
        }
        SpanPart part = isWhole ? SpanPart.WHOLE : SpanPart.END;
        List<Field> fields = fieldsOf(part, values);
        event.claim(part.eventId(stored), fields, values, written);
        measure(code, event);
        event.publish(fields, values);
        code.jump(written);
        event.catchFailures(1);
        code.jump(done);

        code.place(written);
        watch(code, filters);
        code.place(done);
        code.returnVoid();
        return code;
    }

    private void watch(MethodBuilder code, FilterCode filters) {
        Label watching = code.label();
        for (int i = 0; i < destination.triggers().size(); i++) {
            Trigger trigger = destination.triggers().get(i);
            Label next = code.label();
            code.call(IS_BELOW, trigger.overNs(), durationNs);
            code.jumpIf(false, next);
            filters.jumpUnless(trigger.filter(), next);
            code.call(FIRED, destination.snapshotTrigger(), stored.id(), i, span.id(), start, durationNs);
            code.place(next);
        }
        code.ignoreFailuresSince(watching);
    }

    private void measure(MethodBuilder code, EventCode event) {
        code.call(DURATION, start, event.timeNs);
        code.store(durationNs);
    }

    private FilterCode filters(MethodBuilder code, List<Field> fields, Map<String, FieldVariables> values) {
        return new FilterCode(code, stored.name(), fields, values, span.traceId());
    }

    /** Returns the part's fields, and adds the leading ones to {@code values} under names no user field can have. */
    private List<Field> fieldsOf(SpanPart part, Map<String, FieldVariables> values) {
        List<FieldVariables> leading = List.of(
                new FieldVariables.Scalar(span.id()),
                new FieldVariables.Scalar(durationNs),
                new FieldVariables.Text(span.failure(), null));
        List<Field> fields = new ArrayList<>();
        for (Field field : part.leadingFields()) {
            String name = "$".concat(field.name());
            values.put(name, leading.get(fields.size()));
            fields.add(new Field(name, field.type()));
        }
        fields.addAll(part.fieldsOf(stored));
        return fields;
    }

    private static void jumpIfBelow(MethodBuilder code, Variable value, long bound, Label target) {
        code.call(IS_BELOW, value, bound);
        code.jumpIf(true, target);
    }

    /** Never negative, though an event's time may be a few nanoseconds ahead of the clock. */
    static long duration(long startNs, long endNs) {
        return Math.max(0, endNs - startNs);
    }

    /** Hides the failure's text, but not that the span failed. */
    static @Nullable String omitText(@Nullable String failure) {
        return failure == null ? null : "(omitted)";
    }

    static long invert(long timeNs) {
        return ~timeNs;
    }

    static boolean isBelow(long value, long bound) {
        return value < bound;
    }
}
