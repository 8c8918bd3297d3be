package dev.ringmark.recorder;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.LossCause;
import dev.ringmark.ring.NumbersEvent;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the calls of one marker while one set of recordings selects it. A record bound into the call site's target, so
 * the JIT compiler treats its components as constants and leaves only the stores that this marker needs.
 *
 * @param directKinds the argument kinds that need no conversion
 * @param first the first recording, apart from the others so that it is a constant too
 * @param undeclared the recordings that could not declare the marker, and so only count its events
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or shared; a list would cost a writer an iterator.
record MarkerSink(
        MarkerDefinition marker,
        int eventId,
        int directKinds,
        FieldEncoder fieldA,
        FieldEncoder fieldB,
        FieldEncoder fieldC,
        FieldEncoder fieldD,
        @Nullable RingSet first,
        boolean hasOthers,
        RingSet[] others,
        RingSet[] undeclared,
        Arguments arguments) {

    private static final MethodHandle MARK = method(MarkerSink.class, "mark", MarkCall.TYPE);

    static MarkerSink create(MarkerDefinition marker, List<RingSet> declared, List<RingSet> undeclared) {
        Arguments arguments = new Arguments(marker.format());
        return new MarkerSink(
                marker,
                marker.type().id(),
                arguments.directKinds(),
                arguments.encoder(0),
                arguments.encoder(1),
                arguments.encoder(2),
                arguments.encoder(3),
                declared.isEmpty() ? null : declared.get(0),
                declared.size() > 1 || !undeclared.isEmpty(),
                declared.subList(Math.min(1, declared.size()), declared.size()).toArray(new RingSet[0]),
                undeclared.toArray(new RingSet[0]),
                arguments);
    }

    MethodHandle asTarget() {
        MethodHandle general = MARK.bindTo(this);
        if (first == null || hasOthers || !arguments.areFewNumbers() || eventId >= EventLayout.EXTENDED) {
            return general;
        }
        NumbersEvent event = NumbersEvent.of(eventId, fieldA.bytes(), fieldB.bytes(), fieldC.bytes(), fieldD.bytes());
        return NumbersSink.target(first, event, directKinds, general);
    }

    /** See {@link MarkCall}. Throws only if the stack is too full even to count a loss. */
    void mark(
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
            write(a, b, c, d, objectA, objectB, objectC, objectD);
        } else if (objectA instanceof Object[] array && arguments.isArgumentList(kinds, array)) {
            markArray(array);
        } else {
            convertAndWrite(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
        }
    }

    private static boolean isText(@Nullable Object argument) {
        return argument == null || argument instanceof String;
    }

    /** Runs the service's code, such as {@code toString}, once and before any ring is held. */
    private void convertAndWrite(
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
            refuse(failure);
            return;
        }
        write(bitsA, bitsB, bitsC, bitsD, textA, textB, textC, textD);
    }

    private void markArray(@Nullable Object[] array) {
        if (array.length <= MarkCall.MAX_ARGUMENTS) {
            @Nullable Object[] four = Arrays.copyOf(array, MarkCall.MAX_ARGUMENTS);
            convertAndWrite(Arguments.objectKinds(array.length), 0, 0, 0, 0, four[0], four[1], four[2], four[3]);
            return;
        }
        ByteBuffer encoded;
        try {
            encoded = arguments.encodeAll(array);
        } catch (Throwable failure) {
            refuse(failure);
            return;
        }
        write(0, 0, 0, 0, encoded, null, null, null);
    }

    private void write(
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD) {
        if (first != null) {
            writeTo(first, a, b, c, d, textA, textB, textC, textD);
        }
        if (hasOthers) {
            for (RingSet rings : others) {
                writeTo(rings, a, b, c, d, textA, textB, textC, textD);
            }
            countLoss(undeclared, LossCause.UNDECLARED);
        }
    }

    private void writeTo(
            RingSet rings,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD) {
        RingWriter ring = null;
        boolean published = false;
        try {
            int maxBytes =
                    fieldA.maxBytes(textA) + fieldB.maxBytes(textB) + fieldC.maxBytes(textC) + fieldD.maxBytes(textD);
            ring = rings.claim(eventId, maxBytes);
            if (ring != null) {
                ByteBuffer out = ring.bytes();
                StringBuilder scratch = ring.scratch();
                int end = fieldA.put(out, ring.fieldsOffset(), a, textA, scratch);
                end = fieldB.put(out, end, b, textB, scratch);
                end = fieldC.put(out, end, c, textC, scratch);
                ring.publish(fieldD.put(out, end, d, textD, scratch));
                published = true;
                ring.release();
            }
        } catch (Throwable failure) {
            if (ring != null) {
                ring.state = RingWriter.ABANDONED;
            }
            if (!published) {
                rings.countLoss(LossCause.WRITER_FAILED);
            }
        }
    }

    private void refuse(Throwable failure) {
        boolean ourFailure = failure instanceof VirtualMachineError;
        if (!ourFailure && marker.isFirstMisfit()) {
            marker.reportMisfit(Misfit.explain(failure));
        }
        LossCause cause = ourFailure ? LossCause.WRITER_FAILED : LossCause.BAD_ARGUMENTS;
        if (first != null) {
            first.countLoss(cause);
        }
        countLoss(others, cause);
        countLoss(undeclared, cause);
    }

    private static void countLoss(RingSet[] recordings, LossCause cause) {
        for (RingSet rings : recordings) {
            rings.countLoss(cause);
        }
    }

    static MethodHandle method(Class<?> owner, String name, MethodType type) {
        try {
            return MethodHandles.lookup().findVirtual(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
