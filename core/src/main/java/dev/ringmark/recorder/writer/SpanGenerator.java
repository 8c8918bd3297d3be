package dev.ringmark.recorder.writer;

import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.recorder.bytecode.ClassBuilder;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import dev.ringmark.spi.EventWriter;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Generates the class of one route's spans, one instance of which is also their writer. As in {@link InstantGenerator},
 * what touches the span is small enough to inline, so a span that stays in its method is not allocated.
 */
final class SpanGenerator {
    private static final Method NEW_ID = Methods.of(SpanGenerator.class, "newId");
    private static final Method DESCRIBE = Methods.of(SpanGenerator.class, "describe");
    private static final Method NANO_TIME = Methods.of(System.class, "nanoTime");
    private static final Method CANCEL = Methods.of(OpenSpan.class, "cancel");
    private static final Method FAILURE = Methods.of(OpenSpan.class, "failure");
    private static final Method HAS_ENDED = Methods.of(OpenSpan.class, "hasEnded");
    private static final Method END_ALONE = Methods.of(OpenSpan.class, "endAlone");
    private static final Method CONTEND_FOR_END = Methods.of(OpenSpan.class, "contendForEnd");
    private static final Method REFUSE_RESULT = Methods.of(Route.class, "refuseResult");
    private static final Method PROBE_BEGIN = Methods.of(ProbeCalls.class, "begin");
    private static final Method PROBE_END = Methods.of(ProbeCalls.class, "end");

    private final Route route;
    private final ClassBuilder type =
            new ClassBuilder(MethodHandles.lookup(), "SpanWriter", OpenSpan.class, EventWriter.class);
    private final Parameters beginParameters = new Parameters();
    private final Parameters endParameters = new Parameters();
    private final SpanState span;
    private final List<SpanRecordingCode> recordings = new ArrayList<>();
    private final Variable payload = new Variable(Object.class);
    private final Variable probedStartNs = new Variable(long.class);

    /** What goes from the beginning to the end in the span's fields. */
    private final Set<Variable> kept = new LinkedHashSet<>();

    /**
     * The variables that all recordings share.
     *
     * @param traceId holds null if nothing needs it
     * @param failure holds null, or what {@link Span#fail} was given, as text
     */
    record SpanState(Arguments arguments, Arguments result, Variable id, Variable traceId, Variable failure) {}

    private SpanGenerator(Route route) {
        this.route = route;
        span = new SpanState(
                Arguments.ofCall(route, beginParameters),
                Arguments.ofResult(route, endParameters),
                new Variable(long.class),
                new Variable(TraceId.class),
                new Variable(String.class));
        kept.addAll(List.of(span.id(), span.traceId()));
        for (Destination destination : route.destinations()) {
            SpanRecordingCode recording = new SpanRecordingCode(destination, span);
            recordings.add(recording);
            kept.addAll(recording.kept());
        }
        if (route.probes() != null) {
            kept.addAll(List.of(payload, probedStartNs));
        }
    }

    static EventWriter generate(Route route) throws IllegalAccessException {
        for (Destination destination : route.destinations()) {
            if (destination.declared()) {
                // The consumer must hear that the type has spans before their first event.
                destination
                        .rings()
                        .file()
                        .spanFlags()
                        .set(destination.recorded().type());
            }
        }
        SpanGenerator generator = new SpanGenerator(route);
        generator.addWrite();
        generator.addEndings();
        return (EventWriter) generator.type.instantiate();
    }

    /** Every path returns the one span, since the JIT compiler allocates an object that may be one of two. */
    private void addWrite() {
        MethodBuilder code = type.instanceMethod("write", Span.class, beginParameters.all());
        code.newSelf();
        span.arguments().declare(code);
        Label accepting = code.label();
        span.arguments().accept(code);
        int accepted = code.offset();
        code.call(addBegin());
        code.returnValue(type.self());
        Variable thrown = code.catchAll(accepting, accepted);
        code.call(CANCEL, type.self());
        code.call(InstantGenerator.REFUSE, route, thrown, true);
        code.returnValue(type.self());
    }

    private MethodBuilder addBegin() {
        ProbeCalls probes = route.probes();
        MethodBuilder code =
                type.instanceMethod("begin", void.class, span.arguments().variables(probes != null));
        code.call(NEW_ID);
        code.store(span.id());
        code.clear(span.traceId());
        if (needsTraceId()) {
            code.call(InstantGenerator.CURRENT_REQUEST);
            code.store(span.traceId());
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
        for (Variable variable : kept) {
            code.save(variable);
        }
        code.returnVoid();
        return code;
    }

    private void addEndings() {
        MethodBuilder end = addEnd();

        MethodBuilder withoutResult = type.instanceMethod("endWithoutResult", void.class, List.of());
        returnUnlessFirstToEnd(withoutResult);
        clearResult(withoutResult);
        withoutResult.call(end);
        withoutResult.returnVoid();

        // So short that it is inlined even in the handler of a try block that has never thrown.
        MethodBuilder close = type.instanceMethod("close", void.class, List.of());
        close.call(withoutResult);
        close.returnVoid();

        MethodBuilder finish = type.instanceMethod("finish", void.class, endParameters.all());
        returnUnlessFirstToEnd(finish);
        span.result().declare(finish);
        Label accepting = finish.label();
        Label ending = finish.label();
        span.result().accept(finish);
        finish.jump(ending);
        finish.call(REFUSE_RESULT, route, finish.catchAll(accepting, finish.offset()));
        clearResult(finish);
        finish.place(ending);
        finish.call(end);
        finish.returnVoid();
    }

    /** Generated for each class, so that one type's spans that change threads do not get the others' allocated. */
    private void returnUnlessFirstToEnd(MethodBuilder code) {
        Label late = code.label();
        Label first = code.label();
        code.call(HAS_ENDED, type.self());
        code.jumpIf(true, late);
        code.call(END_ALONE, type.self());
        code.jumpIf(true, first);
        code.call(CONTEND_FOR_END, type.self());
        code.jumpIf(true, first);
        code.place(late);
        code.returnVoid();
        code.place(first);
    }

    private void clearResult(MethodBuilder code) {
        for (Variable variable : span.result().variables(true)) {
            code.clear(variable);
        }
    }

    private MethodBuilder addEnd() {
        ProbeCalls probes = route.probes();
        MethodBuilder code =
                type.instanceMethod("end", void.class, span.result().variables(probes != null));
        for (Variable variable : kept) {
            code.restore(variable);
        }
        code.call(FAILURE, type.self());
        code.call(DESCRIBE);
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

    /** The method returns the payload, or null if there was no room for it. */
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
        for (Destination destination : route.destinations()) {
            // A filter that is tested at the end asks about the request in which the span began.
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

    static @Nullable String describe(@Nullable Object failure) {
        return failure instanceof Throwable thrown ? Failures.describe(thrown) : (String) failure;
    }
}
