package dev.ringmark.recorder;

import dev.ringmark.filter.Trigger;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.FieldEncoder;
import dev.ringmark.recorder.values.FilterBinder;
import dev.ringmark.recorder.values.Projection;
import dev.ringmark.recorder.values.Slots;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes instants to a recording that filters, throttles, omits or watches them, or that gets a record whole.
 *
 * @param filter of {@link FieldSource#TEST}, like the next
 * @param trigger null if none watches
 * @param projection for fields that travel as one object
 */
record ChoosyWriter(
        EventWriter writer,
        @Nullable MethodHandle filter,
        @Nullable Throttle throttle,
        @Nullable MethodHandle trigger,
        @Nullable TriggerBell bell,
        @Nullable Projection projection) {

    static ChoosyWriter of(Outlet outlet, Carriage carriage) {
        Slots slots = carriage.isSpread() ? carriage.slotsFor(outlet) : Slots.of(FieldEncoder.VARIABLE);
        EventWriter writer = outlet.writer(outlet.recorded().type().id(), slots);
        Projection projection = carriage.isSpread() ? null : carriage.projectionFor(outlet);
        Admission admission = outlet.admission();
        if (admission == null) {
            return new ChoosyWriter(writer, null, null, null, null, projection);
        }
        MethodHandle fires = null;
        for (Trigger trigger : admission.triggers()) {
            if (trigger.overNs() == Trigger.ANY_EVENT) {
                MethodHandle one = admission.bind(trigger.filter(), carriage.source());
                fires = fires == null ? one : MethodHandles.guardWithTest(fires, FilterBinder.TRUE, one);
            }
        }
        MethodHandle filter = admission.filter() == null ? null : admission.bind(admission.filter(), carriage.source());
        return new ChoosyWriter(writer, filter, admission.throttle(), fires, admission.bell(), projection);
    }

    /** Throws only if the stack is too full even to count a loss. */
    void write(
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD) {
        LossCause skip;
        boolean fires;
        Object first = textA;
        try {
            if (filter != null && !(boolean) filter.invokeExact(a, b, c, d, textA, textB, textC, textD)) {
                return;
            }
            fires = trigger != null && (boolean) trigger.invokeExact(a, b, c, d, textA, textB, textC, textD);
            skip = throttle == null ? null : throttle.skip(null);
            if (projection != null && skip == null) {
                first = projection.project(Objects.requireNonNull(textA));
            }
        } catch (Throwable failure) {
            writer.rings().countLoss(LossCause.WRITER_FAILED);
            return;
        }
        if (skip == null) {
            writer.write(EventWriter.NOW, null, a, b, c, d, first, textB, textC, textD);
        } else {
            writer.rings().countLoss(skip);
        }
        // After the event, so that the snapshot has it.
        if (fires && bell != null) {
            bell.ring();
        }
    }
}
