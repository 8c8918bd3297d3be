package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.recorder.values.Arguments;
import dev.ringmark.recorder.values.BasicValues;
import dev.ringmark.recorder.values.SlotValues;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A marker. */
final class MarkerDefinition extends Definition {
    private final MarkerFormat format;

    MarkerDefinition(EventType type, long thresholdNs, MarkerFormat format, Reports reports) {
        super(type, thresholdNs, reports, MarkCall.OFF);
        this.format = format;
    }

    @Override
    String label() {
        return "marker " + type().name() + " (\"" + type().format() + "\")";
    }

    @Override
    @Nullable
    Class<?> recordClass() {
        return null;
    }

    @Override
    Class<?> valueClass(int field) {
        return BasicValues.classOf(type().fields().get(field).type());
    }

    @Override
    @Nullable
    Object valueAt(Object payload, int field) {
        return ((SlotValues) payload).valueAt(field, type().fields().get(field).type());
    }

    @Override
    DefinedEvent describe() {
        return new DefinedEvent(type(), thresholdNs(), "", List.of(), isLive());
    }

    @Override
    MethodHandle eventTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        return target(outlets, probes, false);
    }

    @Override
    MethodHandle spanTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        return target(outlets, probes, true);
    }

    private MethodHandle target(List<Outlet> outlets, @Nullable ProbeChain probes, boolean spans) {
        Arguments arguments = new Arguments(format);
        Carriage carriage = Carriage.inSlots(this, arguments.slots());
        Sink sink = spans ? SpanSink.of(carriage, outlets, probes) : InstantSink.of(carriage, outlets, probes);
        MethodHandle target = MarkerSink.target(this, arguments, sink);
        return probes == null && carriage.isSpread() && Outlet.anyIsChoosy(outlets) && Prefilter.applies(outlets)
                ? Prefilter.beforeConversion(target, outlets, carriage, arguments.directKinds())
                : target;
    }
}
