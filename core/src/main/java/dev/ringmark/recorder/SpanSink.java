package dev.ringmark.recorder;

import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.format.LossCause;
import dev.ringmark.probe.Event;
import dev.ringmark.recorder.values.FieldSource;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SystemClock;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends spans. A span keeps the sink that began it, so its end goes where its beginning went.
 *
 * @param endProbes those of the probes that hear of a span's end
 * @param shortCut for spans of a few numbers
 */
@SuppressWarnings("ArrayRecordComponent") // As in InstantSink.
record SpanSink(
        Slots slots,
        boolean takesRecords,
        SpanWriter[] writers,
        boolean needsTraceId,
        @Nullable ProbeChain probes,
        @Nullable ProbeChain endProbes,
        @Nullable NumbersSpans shortCut)
        implements Sink {

    private static final Clock CLOCK = new SystemClock();

    static SpanSink of(Carriage carriage, List<Outlet> outlets, @Nullable ProbeChain probes) {
        SpanWriter[] writers = new SpanWriter[outlets.size()];
        boolean needsTraceId = probes != null;
        for (int i = 0; i < writers.length; i++) {
            writers[i] = new SpanWriter(outlets.get(i), carriage);
            needsTraceId |= outlets.get(i).recorded().withTraceId();
        }
        Outlet only = probes == null ? Outlet.onlyPlain(outlets) : null;
        return new SpanSink(
                carriage.slots(),
                carriage.source() instanceof FieldSource.Whole,
                writers,
                needsTraceId,
                probes,
                probes == null ? null : probes.onlyGeneric(),
                only == null ? null : NumbersSpans.of(only, writers[0], carriage.slots()));
    }

    @Override
    public @Nullable Span accept(
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD) {
        Object payload;
        OpenSpan span;
        try {
            for (SpanWriter writer : writers) {
                writer.flag();
            }
            payload = takesRecords ? Objects.requireNonNull(textA) : slots.keep(a, b, c, d, textA, textB, textC, textD);
            span = new OpenSpan(this, needsTraceId ? RequestContext.current() : TraceId.NONE, payload);
            span.startNs = CLOCK.nowNs();
        } catch (Throwable failure) {
            countLoss(LossCause.WRITER_FAILED);
            return null;
        }
        for (int i = 0; i < writers.length; i++) {
            span.verdicts |= writers[i].begin(span, payload) << (i * SpanWriter.VERDICT_BITS);
        }
        if (probes != null) {
            tell(probes, span, Event.Phase.BEGIN, 0, null);
        }
        return span;
    }

    @Override
    public void countLoss(LossCause cause) {
        for (SpanWriter writer : writers) {
            writer.countLoss(cause);
        }
    }

    @Override
    public MethodHandle withShortCut(MethodHandle general, int directKinds) {
        return shortCut == null ? general : shortCut.target(this, directKinds, general);
    }

    void end(OpenSpan span, @Nullable String failure) {
        if (shortCut == null || failure != null || !shortCut.tryEnd(span)) {
            endGenerally(span, failure);
        }
    }

    private void endGenerally(OpenSpan span, @Nullable String failure) {
        long nowNs = CLOCK.nowNs();
        long durationNs = span.durationUntil(nowNs);
        for (int i = 0; i < writers.length; i++) {
            int verdict = (span.verdicts >>> (i * SpanWriter.VERDICT_BITS)) & ((1 << SpanWriter.VERDICT_BITS) - 1);
            writers[i].end(span, verdict, nowNs, durationNs, failure);
        }
        if (endProbes != null) {
            tell(endProbes, span, Event.Phase.END, durationNs, failure);
        }
    }

    private static void tell(
            ProbeChain chain, OpenSpan span, Event.Phase phase, long durationNs, @Nullable String failure) {
        try {
            chain.run(
                    Objects.requireNonNull(span.payload),
                    new ProbedEvent.Moment(phase, span.id, span.traceId, durationNs, failure));
        } catch (VirtualMachineError noRoomForProbes) {
            // As in InstantSink.
        }
    }
}
