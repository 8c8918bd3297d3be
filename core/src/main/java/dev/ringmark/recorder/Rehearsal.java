package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.recorder.values.Arguments;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.spi.MarkCall;
import dev.ringmark.spi.Sites;
import java.lang.invoke.MutableCallSite;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
        Sites texts = sitesFor("a %s b %s", rings, true);
        Sites text = sitesFor("a %s", rings, false);
        Sites number = sitesFor("a %d", rings, false);
        try {
            call(texts.event(), Arguments.objectKinds(2), "é");
            rings.flush();
            rings.flush();
            call(texts.event(), MarkCall.LONG | MarkCall.DOUBLE << MarkCall.KIND_BITS, null);
            call(texts.event(), MarkCall.ABSENT, null);
            call(text.event(), MarkCall.OBJECT, "e");
            call(text.event(), MarkCall.OBJECT, "e");
            call(text.event(), MarkCall.OBJECT, "é");
            call(number.span(), MarkCall.LONG, null);
            call(number.span(), MarkCall.LONG, null);
            for (int i = 0; i < NUMBER_CALLS; i++) {
                call(number.event(), MarkCall.LONG, null);
            }
        } catch (Throwable failure) {
            throw new IllegalStateException("a rehearsed event failed", failure);
        }
        done = true;
    }

    private static void call(MutableCallSite site, int kinds, @Nullable Object first) throws Throwable {
        Span span = (Span)
                site.getTarget().invokeExact(kinds, 1L, 1L, 0L, 0L, first, (Object) null, (Object) null, (Object) null);
        if (span != null) {
            span.close();
        }
    }

    private static Sites sitesFor(String format, RingSet rings, boolean withTraceId) {
        MarkerFormat parsed = MarkerFormat.parse(format);
        EventType type = new EventType(0, "rehearsal", format, parsed.fields());
        Definition marker = new MarkerDefinition(type, RecordedType.NO_THRESHOLD, parsed, new Reports());
        RecordedType recorded = new RecordedType(type, withTraceId, false, RecordedType.NO_THRESHOLD);
        marker.route(List.of(new Outlet(rings, recorded, true, null)), null);
        return marker.sites();
    }
}
