package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.tracepoint.JavaType;
import dev.ringmark.recorder.values.FlatRecord;
import dev.ringmark.recorder.values.RecordEncoder;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.spi.EmitCall;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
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
    DefinedEvent describe() {
        List<String> probesOnly = new ArrayList<>();
        for (JavaType.Component component : records.shape().layout().probesOnly()) {
            probesOnly.add(component.type().name() + " " + component.name());
        }
        return new DefinedEvent(type(), thresholdNs(), records.type().getName(), probesOnly, isLive());
    }

    /** For the fields that a recording stores. */
    @SuppressWarnings("ReferenceEquality") // A type from which nothing is omitted stays the same object.
    RecordEncoder encoderFor(EventType stored) {
        return stored == type() ? records.encoder() : RecordEncoder.of(records.shape(), stored.fields());
    }

    @Override
    MethodHandle eventTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        FlatRecord flat = outlets.isEmpty() ? null : records.flat();
        Carriage carriage = carriageOf(flat);
        Sink sink = InstantSink.of(carriage, outlets, null);
        MethodHandle target = EmitCall.OFF;
        if (flat != null || Outlet.anyIsChoosy(outlets)) {
            target = TracepointTargets.to(sink, flat, carriage, outlets);
        } else if (!outlets.isEmpty()) {
            target = RecordWriter.target(outlets, records.encoder());
        }
        return TracepointTargets.checked(
                this, sink, probes == null ? target : TracepointTargets.inTurn(target, probes.asHandle()));
    }

    @Override
    MethodHandle spanTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        // Probes need the record itself, and every span.
        FlatRecord flat = probes == null ? records.flat() : null;
        Carriage carriage = carriageOf(flat);
        Sink sink = SpanSink.of(carriage, outlets, probes);
        return TracepointTargets.checked(
                this, sink, TracepointTargets.to(sink, flat, carriage, probes == null ? outlets : List.of()));
    }

    private Carriage carriageOf(@Nullable FlatRecord flat) {
        return flat == null ? Carriage.asRecord(this, records.shape()) : Carriage.inSlots(this, flat.slots());
    }
}
