package dev.ringmark.recorder;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.lookup;

import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.recorder.values.RecordEncoder;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.spi.EmitCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record that is not flat to one recording, without making it escape; see {@link TracepointTargets}.
 *
 * @param claim from the record to a ring with its event begun, or null if the event was counted as lost
 * @param fill from that and the record to the event published and the ring released
 */
record RecordWriter(RingSet rings, MethodHandle claim, MethodHandle fill) {
    private static final MethodHandle WRITE = Handles.of(lookup(), RecordWriter.class, "write");
    private static final MethodHandle CLAIM = Handles.of(lookup(), RecordWriter.class, "claimOrCount");
    private static final MethodHandle FINISH = Handles.of(lookup(), RecordWriter.class, "finish");
    private static final MethodHandle HAS_RING = Handles.of(lookup(), RecordWriter.class, "hasRing");
    private static final MethodHandle OFFSET = Handles.of(lookup(), RingWriter.class, "fieldsOffset");
    private static final MethodHandle BYTES = Handles.of(lookup(), RingWriter.class, "bytes");
    private static final MethodHandle SCRATCH = Handles.of(lookup(), RingWriter.class, "scratch");
    private static final MethodType FILL = MethodType.methodType(void.class, RingWriter.class, Object.class);

    /** A handle of {@link EmitCall#TYPE} that writes to all of the outlets. */
    static MethodHandle target(List<Outlet> outlets, RecordEncoder encoder) {
        MethodHandle all = EmitCall.OFF;
        for (Outlet outlet : outlets) {
            EventWriter writer = outlet.writer(outlet.recorded().type().id(), Slots.of());
            MethodHandle put = filterArguments(encoder.put(), 0, OFFSET, BYTES, SCRATCH);
            MethodHandle fill =
                    MethodHandles.permuteArguments(MethodHandles.collectArguments(FINISH, 1, put), FILL, 0, 0, 0, 0, 1);
            RecordWriter one = new RecordWriter(
                    outlet.rings(),
                    filterArguments(CLAIM.bindTo(writer), 0, encoder.size()),
                    MethodHandles.guardWithTest(HAS_RING, fill, MethodHandles.empty(FILL)));
            all = TracepointTargets.inTurn(WRITE.bindTo(one), all);
        }
        return all;
    }

    /**
     * The one method that gets the record, because a handle could not mark the ring without a call. It must stay within
     * the 35 bytes that HotSpot inlines at any call.
     */
    void write(Object record) throws Throwable {
        RingWriter ring = (RingWriter) claim.invokeExact(record);
        try {
            fill.invokeExact(ring, record);
            // Two bytes shorter than a jump to the end.
            return;
        } catch (Throwable failure) {
            if (ring != null) {
                ring.state = RingWriter.ABANDONED;
                countFailure();
            }
        }
    }

    private void countFailure() {
        rings.countLoss(LossCause.WRITER_FAILED);
    }

    static @Nullable RingWriter claimOrCount(EventWriter writer, int fieldBytes) {
        try {
            return writer.claim(EventWriter.NOW, null, fieldBytes);
        } catch (Throwable failure) {
            writer.rings().countLoss(LossCause.WRITER_FAILED);
            return null;
        }
    }

    static boolean hasRing(@Nullable RingWriter ring) {
        return ring != null;
    }

    /** Throws only if the event was not published. */
    static void finish(RingWriter ring, int endOffset) {
        ring.publish(endOffset);
        try {
            ring.release();
        } catch (Throwable failure) {
            ring.state = RingWriter.ABANDONED;
        }
    }
}
