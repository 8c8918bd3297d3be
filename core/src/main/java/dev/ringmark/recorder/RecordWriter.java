package dev.ringmark.recorder;

import dev.ringmark.TraceId;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.recorder.values.RecordEncoder;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.spi.EmitCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;

/**
 * Writes a record that is not flat to one recording, without making it escape; see {@link TracepointSink}.
 *
 * @param claim {@link EventWriter#claim}
 */
record RecordWriter(EventWriter writer, RecordEncoder encoder, MethodHandle claim) {
    private static final MethodHandle WRITE = Handles.of(MethodHandles.lookup(), RecordWriter.class, "write");
    private static final MethodHandle CLAIM = Handles.of(MethodHandles.lookup(), EventWriter.class, "claim");

    /** A handle of {@link EmitCall#TYPE} that writes to all of the outlets. */
    static MethodHandle target(List<Outlet> outlets, RecordEncoder encoder) {
        MethodHandle all = EmitCall.OFF;
        for (Outlet outlet : outlets) {
            EventWriter writer = outlet.writer(outlet.recorded().type().id(), Slots.of());
            all = MethodHandles.foldArguments(all, WRITE.bindTo(new RecordWriter(writer, encoder, CLAIM)));
        }
        return all;
    }

    void write(Object record) {
        RingWriter ring = null;
        boolean published = false;
        try {
            int maxBytes = (int) encoder.size().invokeExact(record);
            ring = (RingWriter) claim.invokeExact(writer, EventWriter.NOW, (TraceId) null, maxBytes);
            if (ring != null) {
                int start = writer.fieldsOffset(ring);
                ring.publish((int) encoder.put().invokeExact(start, ring.bytes(), ring.scratch(), record));
                published = true;
                ring.release();
            }
        } catch (Throwable failure) {
            if (ring != null) {
                ring.state = RingWriter.ABANDONED;
            }
            if (!published) {
                writer.rings().countLoss(LossCause.WRITER_FAILED);
            }
        }
    }
}
