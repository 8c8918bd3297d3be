package dev.ringmark.recorder;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.lookup;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.FlatRecord;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.recorder.values.RecordEncoder;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Builds handles of {@link EmitCall#TYPE}. A record that is passed to a method has to be allocated whenever the JIT
 * compiler decides not to inline that method, so these are made of combinators, which it always inlines.
 */
final class TracepointTargets {
    private static final MethodHandle IS_INSTANCE = Handles.of(lookup(), Class.class, "isInstance");
    private static final MethodHandle REFUSE = Handles.of(lookup(), TracepointTargets.class, "refuse");
    private static final MethodHandle ACCEPT = dropArguments(Handles.of(lookup(), Sink.class, "accept"), 1, int.class);
    private static final MethodHandle ACCEPT_RECORD = Handles.of(lookup(), SpanSink.class, "acceptRecord");

    private TracepointTargets() {}

    /** Lets only the tracepoint's own records through, and has the sink count the rest. */
    static MethodHandle checked(TracepointDefinition tracepoint, Sink sink, MethodHandle target) {
        return MethodHandles.guardWithTest(
                IS_INSTANCE.bindTo(tracepoint.recordClass()), target, insertArguments(REFUSE, 0, tracepoint, sink));
    }

    static MethodHandle spreading(FlatRecord flat, Sink sink) {
        return flat.feeding(sink.withShortCut(ACCEPT.bindTo(sink), FlatRecord.KINDS));
    }

    static MethodHandle wholeTo(SpanSink sink, RecordEncoder encoder) {
        return insertArguments(ACCEPT_RECORD, 0, sink, encoder);
    }

    static MethodHandle inTurn(MethodHandle first, MethodHandle second) {
        return MethodHandles.foldArguments(second, MethodHandles.dropReturn(first));
    }

    static @Nullable Span refuse(TracepointDefinition tracepoint, Sink sink, @Nullable Object given) {
        if (tracepoint.isFirstMisfit()) {
            tracepoint.reportMisfit("it takes " + tracepoint.recordClass().getName() + ", but got "
                    + (given == null ? "null" : given.getClass().getName()));
        }
        sink.countLoss(LossCause.BAD_ARGUMENTS);
        return null;
    }
}
