package dev.ringmark.histogram;

import dev.ringmark.Attachment;
import dev.ringmark.histogram.internal.HistogramProbe;
import dev.ringmark.probe.Probes;
import java.util.Objects;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * A histogram of a field or of spans' durations, kept in this process until it is closed.
 *
 * <pre>{@code
 * EventHistogram latency = EventHistogram.ofSpans("http:request");
 *
 * long p99Ns = latency.snapshot().getValueAtPercentile(99);
 * }</pre>
 *
 * <p>It holds whole numbers from 0 to {@link Long#MAX_VALUE}, to three significant digits. Durations are nanoseconds,
 * and fractions are rounded to the nearest whole number. An emitting thread never waits for it.
 */
public final class EventHistogram implements AutoCloseable {
    private final HistogramProbe probe;
    private final Attachment attachment;

    private EventHistogram(String patterns, @Nullable String field) {
        probe = new HistogramProbe(patterns, field);
        attachment = Probes.attach(patterns, probe);
    }

    /**
     * Of how long the matching spans took, failed or not, whatever their threshold.
     *
     * @param patterns as for {@link Probes#attach(String, dev.ringmark.probe.Probe)}
     */
    public static EventHistogram ofSpans(String patterns) {
        return new EventHistogram(patterns, null);
    }

    /** Of a field of the matching events that is a number or a {@code Duration}. A span counts once, as it begins. */
    public static EventHistogram ofField(String patterns, String field) {
        return new EventHistogram(patterns, Objects.requireNonNull(field, "field"));
    }

    /** A copy of all values so far, which is the caller's to keep or change. */
    public Histogram snapshot() {
        probe.reportProblems();
        return probe.snapshot();
    }

    /**
     * How many events gave no value: the field was missing, not a number, null, negative, NaN or too large. The first
     * wrong field and the first wrong value are reported on standard error, by the next snapshot or by closing.
     */
    public long skipped() {
        return probe.skipped();
    }

    /** Detaches it. The values stay. */
    @Override
    public void close() {
        attachment.close();
        probe.reportProblems();
    }
}
