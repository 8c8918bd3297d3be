package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.recorder.values.Arguments;
import dev.ringmark.recorder.values.BasicValues;
import dev.ringmark.recorder.values.SlotValues;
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
    MethodHandle eventTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        Arguments arguments = new Arguments(format);
        return MarkerSink.target(this, arguments, InstantSink.of(arguments.slots(), outlets, probes));
    }

    @Override
    MethodHandle spanTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        Arguments arguments = new Arguments(format);
        return MarkerSink.target(this, arguments, SpanSink.of(arguments.slots(), outlets, probes));
    }
}
