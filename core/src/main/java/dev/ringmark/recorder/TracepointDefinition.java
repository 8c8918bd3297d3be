package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.recorder.values.FieldEncoder;
import dev.ringmark.recorder.values.FlatRecord;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.spi.EmitCall;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tracepoint. */
final class TracepointDefinition extends Definition {
    private final RecordClass records;

    TracepointDefinition(EventType type, long thresholdNs, RecordClass records, Reports reports) {
        super(type, thresholdNs, reports, EmitCall.OFF);
        this.records = records;
    }

    @Override
    String label() {
        return "tracepoint " + type().name();
    }

    @Override
    Class<?> recordClass() {
        return records.type();
    }

    @Override
    Class<?> valueClass(int field) {
        return records.shape().valueClass(field);
    }

    @Override
    @Nullable
    Object valueAt(Object payload, int field) {
        return records.shape().valueAt(payload, field);
    }

    @Override
    MethodHandle eventTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        FlatRecord flat = outlets.isEmpty() ? null : records.flat();
        Sink sink = InstantSink.of(flat == null ? Slots.of() : flat.slots(), outlets, null);
        MethodHandle target = EmitCall.OFF;
        if (flat != null) {
            target = TracepointTargets.spreading(flat, sink);
        } else if (!outlets.isEmpty()) {
            target = RecordWriter.target(outlets, records.encoder());
        }
        return TracepointTargets.checked(
                this, sink, probes == null ? target : TracepointTargets.inTurn(target, probes.asHandle()));
    }

    @Override
    MethodHandle spanTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        // Probes need the record itself.
        FlatRecord flat = probes == null ? records.flat() : null;
        SpanSink sink = SpanSink.of(flat == null ? Slots.of(FieldEncoder.VARIABLE) : flat.slots(), outlets, probes);
        MethodHandle begin = flat == null
                ? TracepointTargets.wholeTo(sink, records.encoder())
                : TracepointTargets.spreading(flat, sink);
        return TracepointTargets.checked(this, sink, begin);
    }
}
