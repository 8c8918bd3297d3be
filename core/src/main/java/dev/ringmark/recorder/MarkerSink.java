package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.Arguments;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.recorder.values.Misfit;
import dev.ringmark.recorder.values.SlotValues;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Converts the arguments of a marker's calls and passes them on.
 *
 * @param directKinds the argument kinds that need no conversion
 */
record MarkerSink(Definition marker, Arguments arguments, int directKinds, Sink sink) {
    private static final MethodHandle CALL = Handles.of(MethodHandles.lookup(), MarkerSink.class, "call");

    static MethodHandle target(Definition marker, Arguments arguments, Sink sink) {
        int directKinds = arguments.directKinds();
        return sink.withShortCut(CALL.bindTo(new MarkerSink(marker, arguments, directKinds, sink)), directKinds);
    }

    /** See {@link MarkCall}. Throws only if the stack is too full even to count a loss. */
    @Nullable
    Span call(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        if (kinds == directKinds && isText(objectA) && isText(objectB) && isText(objectC) && isText(objectD)) {
            return sink.accept(a, b, c, d, objectA, objectB, objectC, objectD);
        } else if (objectA instanceof Object[] array && arguments.isArgumentList(kinds, array)) {
            return convertArray(array);
        }
        return convert(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
    }

    static boolean isText(@Nullable Object argument) {
        return argument == null || argument instanceof String;
    }

    /** Runs the service's code, such as {@code toString}, once and before any ring is held. */
    private @Nullable Span convert(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        long bitsA;
        long bitsB;
        long bitsC;
        long bitsD;
        Object textA;
        Object textB;
        Object textC;
        Object textD;
        try {
            arguments.checkCount(kinds);
            bitsA = arguments.bits(kinds, 0, a, objectA);
            textA = arguments.text(kinds, 0, a, objectA);
            bitsB = arguments.bits(kinds, 1, b, objectB);
            textB = arguments.text(kinds, 1, b, objectB);
            bitsC = arguments.bits(kinds, 2, c, objectC);
            textC = arguments.text(kinds, 2, c, objectC);
            bitsD = arguments.bits(kinds, 3, d, objectD);
            textD = arguments.text(kinds, 3, d, objectD);
        } catch (Throwable failure) {
            return refuse(failure);
        }
        return sink.accept(bitsA, bitsB, bitsC, bitsD, textA, textB, textC, textD);
    }

    private @Nullable Span convertArray(@Nullable Object[] array) {
        if (array.length <= MarkCall.MAX_ARGUMENTS) {
            @Nullable Object[] four = Arrays.copyOf(array, MarkCall.MAX_ARGUMENTS);
            return convert(Arguments.objectKinds(array.length), 0, 0, 0, 0, four[0], four[1], four[2], four[3]);
        }
        SlotValues values;
        try {
            values = arguments.convertAll(array);
        } catch (Throwable failure) {
            return refuse(failure);
        }
        return sink.accept(0, 0, 0, 0, values, null, null, null);
    }

    private @Nullable Span refuse(Throwable failure) {
        boolean ourFailure = failure instanceof VirtualMachineError;
        if (!ourFailure && marker.isFirstMisfit()) {
            marker.reportMisfit(Misfit.explain(failure));
        }
        sink.countLoss(ourFailure ? LossCause.WRITER_FAILED : LossCause.BAD_ARGUMENTS);
        return null;
    }
}
