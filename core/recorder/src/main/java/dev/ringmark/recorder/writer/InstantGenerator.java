package dev.ringmark.recorder.writer;

import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.filter.Trigger;
import dev.ringmark.format.EventType;
import dev.ringmark.recorder.bytecode.ClassBuilder;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.EventWriter;
import dev.ringmark.spi.RecorderSpan;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;

/**
 * Generates the {@link EventWriter} for one route's {@code mark} or {@code emit} calls. Its entry method is small, so
 * that it is inlined and escape analysis removes the boxes and the record. It calls one method for each recording,
 * which is never inlined: that would make the service's calling method too large to be inlined itself.
 */
final class InstantGenerator {
    private static final Method CURRENT_REQUEST = Methods.of(RequestContext.class, "current");
    static final Method REFUSE = Methods.of(EventRoute.class, "refuse");

    private static final Method FIRED = Methods.of(SnapshotTrigger.class, "firedByInstant");
    private static final Method PROBE = Methods.of(ProbeCalls.class, "instant");

    private final EventRoute route;
    private final ClassBuilder type =
            new ClassBuilder(MethodHandles.lookup(), "InstantWriter", List.of(EventWriter.class));
    private final Parameters parameters = new Parameters(ArgumentKinds.MAX_ARGUMENTS);
    private final Arguments arguments;

    private InstantGenerator(EventRoute route) {
        this.route = route;
        arguments = Arguments.ofCall(route, parameters);
    }

    static EventWriter generate(EventRoute route) throws IllegalAccessException {
        route.flagUse(false);
        InstantGenerator generator = new InstantGenerator(route);
        generator.addEntry();
        return (EventWriter) generator.type.instantiate();
    }

    private void addEntry() {
        MethodBuilder code = type.instanceMethod("write", Span.class, parameters.all());
        arguments.declare(code);
        Label accepting = code.label();
        arguments.accept(code);
        int accepted = code.offset();
        for (int i = 0; i < route.destinations().size(); i++) {
            code.call(addRecording(i));
        }
        if (route.probes() != null) {
            code.call(addProbes(route.probes()));
        }
        code.returnValue(RecorderSpan.OFF);
        code.call(REFUSE, route, code.catchAll(accepting, accepted), false);
        code.returnValue(RecorderSpan.OFF);
    }

    private MethodBuilder addRecording(int index) {
        RecordingTarget destination = route.destinations().get(index);
        EventType stored = destination.recorded().type();
        MethodBuilder code = type.staticMethod("record" + index, void.class, arguments.recordedVariables());
        Map<String, FieldVariables> values = arguments.values(code);
        Variable traceId = new Variable(TraceId.class);
        code.clear(traceId);
        Label rejected = code.label();
        FilterCode filters = new FilterCode(code, stored.name(), stored.fields(), values, traceId);

        EventCode event = new EventCode(code, destination, traceId);
        Label passed = code.label();
        filters.jumpUnless(destination.filter(), rejected);
        boolean withTraceId = destination.recorded().withTraceId();
        if (withTraceId && destination.maySkip()) {
            findRequest(code, traceId);
        }
        event.admit(1, passed);
        event.captureStack();
        event.readClock();
        if (withTraceId && !destination.maySkip()) {
            // After the clock read, which would wait for these loads. Here they overlap with finding the ring.
            findRequest(code, traceId);
        }
        event.claim(stored.id(), stored.fields(), values, passed);
        event.publish(stored.fields(), values);
        code.jump(passed);
        event.catchFailures(1);
        code.jump(rejected);

        // Triggers fire after the event is written, so that the snapshot contains it.
        code.place(passed);
        Label watching = code.label();
        for (int i = 0; i < destination.triggers().size(); i++) {
            Trigger trigger = destination.triggers().get(i);
            if (trigger.overNs() == Trigger.ANY_EVENT) {
                Label next = code.label();
                filters.jumpUnless(trigger.filter(), next);
                code.call(FIRED, destination.snapshotTrigger(), stored.id(), i, event.timeNs);
                code.place(next);
            }
        }
        code.ignoreFailuresSince(watching);
        code.place(rejected);
        code.returnVoid();
        code.preventInlining();
        return code;
    }

    static void findRequest(MethodBuilder code, Variable traceId) {
        code.call(CURRENT_REQUEST);
        code.store(traceId);
    }

    private MethodBuilder addProbes(ProbeCalls probes) {
        MethodBuilder code = type.staticMethod("probe", void.class, arguments.probed());
        Label probing = code.label();
        Variable payload = new Variable(Object.class);
        arguments.pushForProbes(code);
        code.store(payload);
        code.call(PROBE, probes, payload);
        code.ignoreFailuresSince(probing);
        code.returnVoid();
        return code;
    }
}
