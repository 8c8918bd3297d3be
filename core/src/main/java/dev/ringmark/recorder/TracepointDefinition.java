package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.recorder.values.FieldEncoder;
import dev.ringmark.recorder.values.FlatRecord;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.recorder.values.RecordEncoder;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.spi.EmitCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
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
        MethodHandle write;
        if (flat != null) {
            write = Links.spreading(flat, sink);
        } else {
            write = outlets.isEmpty() ? EmitCall.OFF : RecordWriter.target(outlets, records.encoder());
        }
        return new TracepointSink(this, records.type(), sink, write, probes == null ? null : probes.asHandle())
                .asTarget();
    }

    @Override
    MethodHandle spanTarget(List<Outlet> outlets, @Nullable ProbeChain probes) {
        // Probes need the record itself.
        FlatRecord flat = probes == null ? records.flat() : null;
        SpanSink sink = SpanSink.of(flat == null ? Slots.of(FieldEncoder.VARIABLE) : flat.slots(), outlets, probes);
        MethodHandle begin = flat == null ? Links.whole(sink, records.encoder()) : Links.spreading(flat, sink);
        return new TracepointSink(this, records.type(), sink, begin, null).asTarget();
    }

    /** In a class of their own, so that a tracepoint that stays off does not link them. */
    private static final class Links {
        private static final MethodHandle ACCEPT =
                MethodHandles.dropArguments(Handles.of(MethodHandles.lookup(), Sink.class, "accept"), 1, int.class);
        private static final MethodHandle ACCEPT_RECORD =
                Handles.of(MethodHandles.lookup(), SpanSink.class, "acceptRecord");

        static MethodHandle spreading(FlatRecord flat, Sink sink) {
            return flat.feeding(sink.withShortCut(ACCEPT.bindTo(sink), FlatRecord.KINDS));
        }

        static MethodHandle whole(SpanSink sink, RecordEncoder encoder) {
            return MethodHandles.insertArguments(ACCEPT_RECORD, 0, sink, encoder);
        }
    }
}
