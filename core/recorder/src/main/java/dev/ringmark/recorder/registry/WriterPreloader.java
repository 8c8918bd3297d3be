package dev.ringmark.recorder.registry;

import dev.ringmark.Span;
import dev.ringmark.filter.Filter;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanResult;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.values.RecordShape;
import dev.ringmark.recorder.writer.RecordingTarget;
import dev.ringmark.recorder.writer.SnapshotTrigger;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.ring.WhenFull;
import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.CallSites;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Generates a few writers and runs each of their code paths into a throwaway ring, before the first real event.
 * Otherwise a service thread would load and link those classes: slowly, under class loading locks, while holding a
 * ring, and perhaps with its stack nearly full, where a failed static initializer breaks the class permanently.
 */
public final class WriterPreloader {
    /** Enough to trigger C1, whose threads may get no CPU time once hundreds of threads are writing. */
    private static final int REPEATS = 400;

    private static final int TEXT_AND_NUMBER = ArgumentKinds.OBJECT | ArgumentKinds.LONG << ArgumentKinds.BITS;

    private static volatile boolean done;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Sample(long count, int size, String text, UUID id, byte[] bytes) {}

    private WriterPreloader() {}

    /** Takes no lock, which could deadlock: a thread that attaches a probe may be inside a static initializer. */
    public static void runOnce() {
        if (done) {
            return;
        }
        RingPlan plan = RingPlan.forSize(RingPlan.MIN_BYTES);
        RingFile file = RingFile.format(ByteBuffer.allocateDirect(plan.fileBytes()), plan, 0);
        RingSet rings = new RingSet(file, RingChoice.PER_CORE, WhenFull.DISCARD, new SystemClock());
        preloadMarker(rings);
        preloadTracepoint(rings);
        done = true;
    }

    private static void preloadMarker(RingSet rings) {
        String format = "text %s count %d";
        List<Field> fields = MarkerFormat.parse(format).fields();
        CallSites sites = switchOn(
                new EventType(
                        0, "rehearsal", format, fields, EventLevel.INFO, "", SpanResult.of(format, fields, fields)),
                null,
                rings,
                null);
        call(sites.event(), TEXT_AND_NUMBER, "é");
        rings.flush();
        rings.flush();
        call(sites.event(), ArgumentKinds.DOUBLE | ArgumentKinds.LONG << ArgumentKinds.BITS, null);
        call(sites.event(), ArgumentKinds.ABSENT, null);
        call(sites.span(), TEXT_AND_NUMBER, null).close();
        for (int i = 0; i < REPEATS; i++) {
            call(sites.event(), TEXT_AND_NUMBER, "e");
            Span span = call(sites.span(), TEXT_AND_NUMBER, "e");
            // The JIT compiler does not inline a method that has seldom run, and a span passed to one escapes.
            span.fail("e");
            span.end("e", 1);
        }
    }

    private static void preloadTracepoint(RingSet rings) {
        RecordShape shape = RecordShape.of(Sample.class, MethodHandles.lookup());
        CallSites sites = switchOn(
                new EventType(0, "rehearsal", "", shape.layout().fields()), shape, rings, Filter.parse("count > 0"));
        call(sites.event(), ArgumentKinds.OBJECT, new Sample(1, 1, "e", new UUID(1, 1), new byte[1]));
    }

    private static CallSites switchOn(
            EventType type, @Nullable RecordShape shape, RingSet rings, @Nullable Filter filter) {
        Definition definition = new Definition(type, RecordedType.NO_THRESHOLD, shape, null, new StderrMessages());
        RecordedType recorded = new RecordedType(type, true, false, RecordedType.NO_THRESHOLD);
        SnapshotTrigger snapshotTrigger = new SnapshotTrigger(rings.file(), 0);
        definition.route(
                List.of(new RecordingTarget(rings, recorded, true, false, filter, null, List.of(), snapshotTrigger)),
                null);
        return definition.sites();
    }

    private static Span call(MutableCallSite site, int kinds, @Nullable Object first) {
        return CallSites.writerAt(site).write(kinds, 1, 1, 0, 0, first, null, null, null, null, null, null, null);
    }
}
