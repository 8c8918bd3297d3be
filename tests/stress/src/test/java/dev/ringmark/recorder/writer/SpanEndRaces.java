package dev.ringmark.recorder.writer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.format.EventType;
import dev.ringmark.recorder.values.RecordShape;
import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.EventWriter;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** Two threads end one generated span. An outcome is how often it ended. */
public final class SpanEndRaces {
    /** A probe's payload must come from the span's arguments, so each span has a record with its own count. */
    private record Count(AtomicInteger ends) {}

    private static final EventWriter WRITER = writer();

    private SpanEndRaces() {}

    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "Once")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class OpenerAndAnother {
        private final Count count = new Count(new AtomicInteger());
        private volatile Span span;

        @Actor
        public void opener() {
            Span begun = begin(count);
            span = begun;
            begun.close();
            begun.close();
        }

        @Actor
        public void other() {
            Span seen = span;
            if (seen != null) {
                seen.close();
            }
        }

        @Arbiter
        public void ends(I_Result result) {
            result.r1 = count.ends().get();
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "Once")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class BegunBeforehand {
        private final Count count = new Count(new AtomicInteger());
        private final Span span = begin(count);

        @Actor
        public void completion() {
            span.close();
        }

        @Actor
        public void timeOut() {
            span.close();
        }

        @Arbiter
        public void ends(I_Result result) {
            result.r1 = count.ends().get();
        }
    }

    private static Span begin(Count count) {
        return WRITER.write(ArgumentKinds.OBJECT, 0, 0, 0, 0, count, null, null, null, null, null, null, null);
    }

    private static EventWriter writer() {
        ProbeCalls counting = new ProbeCalls() {
            @Override
            public void instant(Object payload) {}

            @Override
            public void begin(Object payload, long spanId, TraceId traceId) {}

            @Override
            public void end(
                    Object payload, Object result, long spanId, TraceId traceId, long durationNs, String failure) {
                ((Count) payload).ends().incrementAndGet();
            }
        };
        RecordShape shape = RecordShape.of(Count.class, MethodHandles.lookup());
        EventType type = new EventType(0, "race", "", shape.layout().fields());
        try {
            return SpanGenerator.generate(new EventRoute(type, shape, null, List.of(), counting, null));
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
