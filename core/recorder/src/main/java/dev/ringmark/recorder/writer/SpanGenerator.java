package dev.ringmark.recorder.writer;

import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.recorder.bytecode.ClassBuilder;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.EventWriter;
import dev.ringmark.spi.RecorderSpan;
import dev.ringmark.spi.SpanEnding;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Generates one route's span writer, which also implements {@link SpanEnding}. As in {@link InstantGenerator}, code
 * that touches an argument or the span is small enough to inline, and the rest is never inlined.
 */
final class SpanGenerator {
    private static final Method NEW_ID = Methods.of(SpanGenerator.class, "newId");
    private static final Method DESCRIBE = Methods.of(SpanGenerator.class, "describe");
    private static final Method NANO_TIME = Methods.of(System.class, "nanoTime");
    private static final Method NEW_SPAN = Methods.of(RecorderSpan.class, "begin");
    private static final Method REFUSE_RESULT = Methods.of(EventRoute.class, "refuseResult");
    private static final Method IS_NO_RESULT = Methods.of(SpanGenerator.class, "isNoResult");
    private static final Method PROBE_BEGIN = Methods.of(ProbeCalls.class, "begin");
    private static final Method PROBE_END = Methods.of(ProbeCalls.class, "end");

    private static final int CLOSE_PARAMETERS = 4;

    private final EventRoute route;
    private final ClassBuilder type =
            new ClassBuilder(MethodHandles.lookup(), "SpanWriter", List.of(EventWriter.class, SpanEnding.class));
    private final Parameters beginParameters = new Parameters(ArgumentKinds.MAX_ARGUMENTS);
    private final Parameters endParameters = new Parameters(ArgumentKinds.MAX_UNBOXED);
    private final SpanState span;
    private final List<SpanRecordingCode> recordings = new ArrayList<>();
    private final boolean usesSpares;
    private final Variable payload = new Variable(Object.class);
    private final Variable probedStartNs = new Variable(long.class);
    private final Variable givenFailure = new Variable(Object.class);

    /** What the span keeps for its end, in the order of {@link RecorderSpan#begin}. */
    private final List<Variable> inSpan = new ArrayList<>();

    /** State that does not fit in the span's fields. If there is any, each span allocates its own ending to hold it. */
    private final Set<Variable> inEnding = new LinkedHashSet<>();

    /**
     * The variables that all recordings share.
     *
     * @param traceId holds null if nothing needs it
     * @param failure holds null, or what {@link Span#fail} was given, as text
     */
    record SpanState(Arguments arguments, Arguments result, Variable id, Variable traceId, Variable failure) {}

    private SpanGenerator(EventRoute route) {
        this.route = route;
        span = new SpanState(
                Arguments.ofCall(route, beginParameters),
                Arguments.ofResult(route, endParameters),
                new Variable(long.class),
                new Variable(TraceId.class),
                new Variable(String.class));
        inEnding.addAll(List.of(span.id(), span.traceId()));
        for (RecordingTarget destination : route.destinations()) {
            SpanRecordingCode recording = new SpanRecordingCode(destination, span);
            recordings.add(recording);
            inEnding.addAll(recording.kept());
        }
        if (route.probes() != null) {
            inEnding.addAll(List.of(payload, probedStartNs));
        }
        moveToSpan(long.class, 2);
        moveToSpan(TraceId.class, 1);
        usesSpares = !inEnding.isEmpty();
        moveToSpan(long.class, RecorderSpan.SPARE_FIELDS_OF_A_KIND);
        moveToSpan(Object.class, RecorderSpan.SPARE_FIELDS_OF_A_KIND);
    }

    static EventWriter generate(EventRoute route) throws IllegalAccessException {
        route.flagUse(true);
        SpanGenerator generator = new SpanGenerator(route);
        generator.addWrite();
        generator.addEndings();
        return (EventWriter) generator.type.instantiate();
    }

    private void moveToSpan(Class<?> kind, int fields) {
        int end = inSpan.size() + fields;
        for (Iterator<Variable> rest = inEnding.iterator(); rest.hasNext() && inSpan.size() < end; ) {
            Variable variable = rest.next();
            if (variable.type() == kind) {
                inSpan.add(variable);
                rest.remove();
            }
        }
        while (inSpan.size() < end) {
            inSpan.add(new Variable(kind));
        }
    }

    private void addWrite() {
        MethodBuilder code = type.instanceMethod("write", Span.class, beginParameters.all());
        Variable accepted = new Variable(boolean.class);
        span.arguments().declare(code);
        code.clear(accepted);
        Label accepting = code.label();
        span.arguments().accept(code);
        code.assign(accepted, true);
        code.jump(accepting);
        code.call(InstantGenerator.REFUSE, route, code.catchAll(accepting, code.offset()), true);
        code.place(accepting);
        code.call(addBegin(accepted));
        code.returnFromStack();
    }

    /**
     * Refused spans share this allocation, since escape analysis fails on a reference that may be one of two objects.
     */
    private MethodBuilder addBegin(Variable accepted) {
        ProbeCalls probes = route.probes();
        List<Variable> taken = span.arguments().variables(probes != null);
        taken.add(accepted);
        MethodBuilder code = type.instanceMethod("begin", Span.class, taken);
        List<Variable> spanFields =
                new ArrayList<>(List.of(new Variable(SpanEnding.class), new Variable(boolean.class)));
        spanFields.addAll(inSpan);
        for (Variable variable : spanFields) {
            if (!code.isInScope(variable)) {
                code.clear(variable);
            }
        }
        Label refused = code.label();
        code.push(accepted);
        code.jumpIf(false, refused);
        code.call(NEW_ID);
        code.store(span.id());
        if (needsTraceId()) {
            InstantGenerator.findRequest(code, span.traceId());
        }
        for (int i = 0; i < recordings.size(); i++) {
            code.call(recordings.get(i).addBegin(type, "begin" + i));
            code.store(recordings.get(i).start);
        }
        if (probes != null) {
            code.call(NANO_TIME);
            code.store(probedStartNs);
            code.call(addBeginProbes(probes));
            code.store(payload);
        }
        if (!inEnding.isEmpty()) {
            code.newSelf();
            for (Variable variable : inEnding) {
                code.save(variable);
            }
        }
        code.assign(spanFields.get(0), type.self());
        code.assign(spanFields.get(1), usesSpares);
        code.place(refused);
        code.call(NEW_SPAN, spanFields.toArray());
        code.returnFromStack();
        return code;
    }

    private void addEndings() {
        List<Variable> kept = new ArrayList<>(List.of(givenFailure));
        kept.addAll(inSpan);
        MethodBuilder end = addEnd(kept);

        MethodBuilder close = type.instanceMethod("close", void.class, kept.subList(0, CLOSE_PARAMETERS));
        for (Variable spare : kept.subList(CLOSE_PARAMETERS, kept.size())) {
            close.clear(spare);
        }
        clearResult(close);
        close.call(end);
        close.returnVoid();
        close.preventInlining();

        kept.addAll(endParameters.all());
        MethodBuilder finish = type.instanceMethod("finish", void.class, kept);
        span.result().declare(finish);
        Label accepting = finish.label();
        Label withoutResult = finish.label();
        finish.call(IS_NO_RESULT, endParameters.kinds);
        finish.jumpIf(true, withoutResult);
        span.result().accept(finish);
        finish.jump(accepting);
        finish.call(REFUSE_RESULT, route, finish.catchAll(accepting, finish.offset()));
        finish.place(withoutResult);
        clearResult(finish);
        finish.place(accepting);
        finish.call(end);
        finish.returnVoid();
        finish.preventInlining();
    }

    private void clearResult(MethodBuilder code) {
        for (Variable variable : span.result().variables(true)) {
            code.clear(variable);
        }
    }

    private MethodBuilder addEnd(List<Variable> kept) {
        ProbeCalls probes = route.probes();
        List<Variable> taken = new ArrayList<>(kept);
        taken.addAll(span.result().variables(probes != null));
        MethodBuilder code = type.instanceMethod("end", void.class, taken);
        for (Variable variable : inEnding) {
            code.restore(variable);
        }
        code.call(DESCRIBE, givenFailure);
        code.store(span.failure());
        for (int i = 0; i < recordings.size(); i++) {
            code.call(recordings.get(i).addEnd(type, "end" + i));
        }
        if (probes != null) {
            code.call(addEndProbes(probes));
        }
        code.returnVoid();
        return code;
    }

    /** The generated method returns the payload, or null if building it ran out of stack or heap. */
    private MethodBuilder addBeginProbes(ProbeCalls probes) {
        List<Variable> taken = new ArrayList<>(span.arguments().probed());
        taken.addAll(List.of(span.id(), span.traceId()));
        MethodBuilder code = type.staticMethod("probeBegin", Object.class, taken);
        code.clear(payload);
        Label probing = code.label();
        span.arguments().pushForProbes(code);
        code.store(payload);
        code.call(PROBE_BEGIN, probes, payload, span.id(), span.traceId());
        code.ignoreFailuresSince(probing);
        code.returnValue(payload);
        return code;
    }

    private MethodBuilder addEndProbes(ProbeCalls probes) {
        List<Variable> taken = new ArrayList<>(span.result().probed());
        taken.addAll(List.of(payload, span.id(), span.traceId(), probedStartNs, span.failure()));
        MethodBuilder code = type.staticMethod("probeEnd", void.class, taken);
        Label probing = code.label();
        Label done = code.label();
        code.jumpIfNull(true, payload, done);
        Variable durationNs = new Variable(long.class);
        code.call(NANO_TIME);
        code.store(durationNs);
        code.call(SpanRecordingCode.DURATION, probedStartNs, durationNs);
        code.store(durationNs);
        Variable result = new Variable(Object.class);
        span.result().pushForProbes(code);
        code.store(result);
        code.call(PROBE_END, probes, payload, result, span.id(), span.traceId(), durationNs, span.failure());
        code.ignoreFailuresSince(probing);
        code.place(done);
        code.returnVoid();
        return code;
    }

    private boolean needsTraceId() {
        boolean needed = route.probes() != null;
        for (RecordingTarget destination : route.destinations()) {
            // A filter that runs at the end must see the trace id from the span's beginning.
            needed |= destination.recorded().withTraceId()
                    || destination.filter() != null
                    || !destination.triggers().isEmpty();
        }
        return needed;
    }

    /** Random, so that threads share no counter and the spans of different processes differ too. */
    static long newId() {
        return ThreadLocalRandom.current().nextLong();
    }

    static boolean isNoResult(int kinds) {
        return kinds == ArgumentKinds.NO_RESULT;
    }

    static @Nullable String describe(@Nullable Object failure) {
        return failure instanceof Throwable thrown ? FailureText.describe(thrown) : (String) failure;
    }
}
