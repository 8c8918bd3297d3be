package dev.ringmark.analysis.report;

import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.TimedSpan;
import dev.ringmark.decoder.EventDefinition;
import org.jspecify.annotations.Nullable;

/**
 * An instant, or a span with its beginning and end joined.
 *
 * @param serial numbers the rows in the order of their making
 * @param definition the one that describes the values
 * @param result that of a span's end, if its values follow those of the beginning
 * @param operation its label; empty if it has none
 * @param thread for a span, the one that began it
 * @param durationNs or {@link #INSTANT}, or {@link #OPEN}
 * @param depth how many spans were open on the thread when this one began; 0 if that is not known
 * @param values as {@link ValueText} makes them; null if they are not known
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are compared by their serials, and one is made for each event.
record Row(
        long serial,
        EventDefinition definition,
        @Nullable EventDefinition result,
        String operation,
        TracedThread thread,
        long startNs,
        long durationNs,
        int depth,
        long spanId,
        long traceIdHigh,
        long traceIdLow,
        byte @Nullable [] values,
        @Nullable Extras extras)
        implements TimedSpan {
    static final long INSTANT = -1;
    static final long OPEN = -2;

    /** The heap size of the row, its array, and a thread record that may not be shared. */
    private static final int FIXED_BYTES = 156;

    private static final int EXTRAS_BYTES = 128;

    /**
     * Values that few rows have.
     *
     * @param stack the escaped frames, one a line
     * @param endedOn null if that is the row's own thread
     */
    record Extras(
            @Nullable String failure,
            @Nullable String stack,
            @Nullable TracedThread endedOn,
            @Nullable HandOff handOff) {
        static @Nullable Extras of(
                @Nullable String failure,
                @Nullable String stack,
                @Nullable TracedThread endedOn,
                @Nullable HandOff handOff) {
            return failure == null && stack == null && endedOn == null && handOff == null
                    ? null
                    : new Extras(failure, stack, endedOn, handOff);
        }
    }

    Row withoutValues() {
        return new Row(
                serial,
                definition,
                null,
                operation,
                thread,
                startNs,
                durationNs,
                depth,
                spanId,
                traceIdHigh,
                traceIdLow,
                null,
                null);
    }

    long endNs() {
        return startNs + Math.max(durationNs, 0);
    }

    @Nullable
    String failure() {
        return extras == null ? null : extras.failure;
    }

    @Nullable
    String stack() {
        return extras == null ? null : extras.stack;
    }

    @Nullable
    TracedThread endedOn() {
        return extras == null ? null : extras.endedOn;
    }

    @Nullable
    HandOff handOff() {
        return extras == null ? null : extras.handOff;
    }

    @Nullable
    RequestId request() {
        return RequestId.of(traceIdHigh, traceIdLow);
    }

    /** An estimate of its retained heap size. */
    int bytes() {
        int bytes = FIXED_BYTES + bytesOf(thread.name()) + valueBytes();
        TracedThread endedOn = endedOn();
        return extras == null ? bytes : bytes + EXTRAS_BYTES + (endedOn == null ? 0 : bytesOf(endedOn.name()));
    }

    /** The part of {@link #bytes} that the traced program decides. */
    int valueBytes() {
        return (values == null ? 0 : values.length) + bytesOf(failure()) + bytesOf(stack());
    }

    private static int bytesOf(@Nullable String text) {
        return text == null ? 0 : Character.BYTES * text.length();
    }
}
