package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Takes each path of a writer once, into a ring that nobody reads, before the first real event. Otherwise a service's
 * thread would load and link those classes: slowly, under the JVM's locks, with a ring in its hands, and perhaps at the
 * end of its stack, where a failed initializer stays failed for good.
 */
final class Rehearsal {
    /** Enough for the JIT compiler's first tier, which may not get a core once hundreds of threads are writing. */
    private static final int NUMBER_CALLS = 400;

    private static boolean done;

    private Rehearsal() {}

    static synchronized void runOnce() {
        if (done) {
            return;
        }
        RingPlan plan = RingPlan.forSize(RingPlan.MIN_BYTES);
        RingFile file = RingFile.format(ByteBuffer.allocateDirect(plan.fileBytes()), plan, 0);
        RingSet rings = new RingSet(file, RingChoice.PER_CORE, new SystemClock());
        MarkerSink sink = sinkFor("a %s b %s", rings);

        sink.mark(Arguments.objectKinds(2), 0, 0, 0, 0, "é", null, null, null);
        rings.flush();
        rings.flush();
        sink.mark(MarkCall.LONG | MarkCall.DOUBLE << MarkCall.KIND_BITS, 1, 1, 0, 0, null, null, null, null);
        sink.mark(MarkCall.ABSENT, 0, 0, 0, 0, null, null, null, null);
        rehearseNumbers(sinkFor("a %d", rings).asTarget());
        done = true;
    }

    private static void rehearseNumbers(MethodHandle target) {
        try {
            for (int i = 0; i < NUMBER_CALLS; i++) {
                target.invokeExact(
                        MarkCall.LONG, 1L, 0L, 0L, 0L, (Object) null, (Object) null, (Object) null, (Object) null);
            }
        } catch (Throwable failure) {
            throw new IllegalStateException("a rehearsed event failed", failure);
        }
    }

    private static MarkerSink sinkFor(String format, RingSet rings) {
        MarkerFormat parsed = MarkerFormat.parse(format);
        EventType type = new EventType(0, "rehearsal", format, parsed.fields());
        return MarkerSink.create(new MarkerDefinition(type, parsed, new Reports()), List.of(rings), List.of());
    }
}
