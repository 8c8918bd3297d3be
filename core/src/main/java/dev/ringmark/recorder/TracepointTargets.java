package dev.ringmark.recorder;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.lookup;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.FlatRecord;
import dev.ringmark.recorder.values.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds handles of {@link EmitCall#TYPE}. A record that is passed to a method has to be allocated whenever the JIT
 * compiler decides not to inline that method, so these are made of combinators, which it always inlines.
 */
final class TracepointTargets {
    private static final MethodHandle IS_INSTANCE = Handles.of(lookup(), Class.class, "isInstance");
    private static final MethodHandle REFUSE = Handles.of(lookup(), TracepointTargets.class, "refuse");
    private static final MethodHandle ACCEPT = dropArguments(Handles.of(lookup(), Sink.class, "accept"), 1, int.class);

    private TracepointTargets() {}

    /** Lets only the tracepoint's own records through, and has the sink count the rest. */
    static MethodHandle checked(TracepointDefinition tracepoint, Sink sink, MethodHandle target) {
        return MethodHandles.guardWithTest(
                IS_INSTANCE.bindTo(tracepoint.recordClass()), target, insertArguments(REFUSE, 0, tracepoint, sink));
    }

    /**
     * Passes the record to the sink: spread over the slots if it is flat, and otherwise whole.
     *
     * @param outlets whose filters may reject it on the way
     */
    static MethodHandle to(Sink sink, @Nullable FlatRecord flat, Carriage carriage, List<Outlet> outlets) {
        MethodHandle target = sink.withShortCut(ACCEPT.bindTo(sink), FlatRecord.KINDS);
        if (Outlet.anyIsChoosy(outlets) && Prefilter.applies(outlets)) {
            target = Prefilter.before(target, outlets, carriage);
        }
        if (flat != null) {
            return flat.feeding(target);
        }
        return insertArguments(insertArguments(target, 0, FlatRecord.KINDS, 0L, 0L, 0L, 0L), 1, null, null, null);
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
