package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.FieldSource;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.NumbersEvent;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes an event to each recording, and then passes it to the probes.
 *
 * @param first one that takes every event, apart from the others so that it is a constant too
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or shared; a list would cost a writer an iterator.
record InstantSink(
        Slots slots,
        @Nullable EventWriter first,
        boolean hasOthers,
        ChoosyWriter[] others,
        @Nullable ProbeChain probes,
        @Nullable Outlet onlyPlain)
        implements Sink {

    static InstantSink of(Carriage carriage, List<Outlet> outlets, @Nullable ProbeChain probes) {
        EventWriter first = null;
        List<ChoosyWriter> others = new ArrayList<>();
        for (Outlet outlet : outlets) {
            if (first == null && outlet.admission() == null && !(carriage.source() instanceof FieldSource.Whole)) {
                first = outlet.writer(outlet.recorded().type().id(), carriage.slots());
            } else {
                others.add(ChoosyWriter.of(outlet, carriage));
            }
        }
        return new InstantSink(
                carriage.slots(),
                first,
                !others.isEmpty(),
                others.toArray(new ChoosyWriter[0]),
                probes,
                Outlet.onlyPlain(outlets));
    }

    @Override
    public @Nullable Span accept(
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD) {
        if (first != null) {
            first.write(EventWriter.NOW, null, a, b, c, d, textA, textB, textC, textD);
        }
        if (hasOthers) {
            for (ChoosyWriter writer : others) {
                writer.write(a, b, c, d, textA, textB, textC, textD);
            }
        }
        if (probes != null) {
            try {
                probes.run(slots.keep(a, b, c, d, textA, textB, textC, textD), null);
            } catch (VirtualMachineError noRoomForProbes) {
                // The event is in its recordings, and the service must not pay for a probe.
            }
        }
        return null;
    }

    @Override
    public void countLoss(LossCause cause) {
        if (first != null) {
            first.rings().countLoss(cause);
        }
        for (ChoosyWriter other : others) {
            other.writer().rings().countLoss(cause);
        }
    }

    @Override
    public MethodHandle withShortCut(MethodHandle general, int directKinds) {
        if (onlyPlain == null || probes != null || first == null) {
            return general;
        } else if (!slots.areNumbers()) {
            return TextSink.target(
                    onlyPlain.rings(), onlyPlain.recorded().type().id(), slots, directKinds, general);
        }
        NumbersEvent event = NumbersEvent.of(
                onlyPlain.recorded().type().id(),
                slots.fieldA().bytes(),
                slots.fieldB().bytes(),
                slots.fieldC().bytes(),
                slots.fieldD().bytes());
        return NumbersSink.target(onlyPlain.rings(), event, directKinds, general);
    }
}
