package dev.ringmark.analysis.report;

import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.report.Row.Extras;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.SpanPart;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a cursor's events. */
final class RowReader {
    private static final int STACK_CHARS = 4000;

    private final ValueText values = new ValueText();
    private long serial;

    Row instant(EventCursor event, TracedThread thread) {
        return row(event, "", thread, Row.INSTANT, 0, true);
    }

    Row beginning(EventCursor event, String operation, TracedThread thread, int depth) {
        return row(event, operation, thread, Row.OPEN, depth, true);
    }

    /** At its own time, not when the agent wrote it. */
    Row reported(EventCursor event, JvmEvent reported, TracedThread thread) {
        String stack = reported.frames().isEmpty() ? null : stackOf(reported.frames());
        return new Row(
                ++serial,
                event.definition(),
                null,
                "",
                thread,
                reported.startNs(),
                reported.durationNs(),
                0,
                0,
                0,
                0,
                values.valuesOf(event),
                Extras.of(null, stack, null, null));
    }

    Row ended(@Nullable Row beginning, EventCursor end, String operation, TracedThread ending) {
        boolean whole = end.definition().spanPart() == SpanPart.WHOLE;
        Row first = beginning != null ? beginning : row(end, operation, ending, Row.OPEN, 0, whole);
        byte[] known = first.values();
        boolean addsResult = !whole && end.definition().resultFields() > 0;
        return new Row(
                ++serial,
                addsResult && known == null ? end.definition() : first.definition(),
                addsResult && known != null ? end.definition() : null,
                operation,
                first.thread(),
                SpanNode.startOf(end),
                end.spanDurationNs(),
                first.depth(),
                first.spanId(),
                first.traceIdHigh(),
                first.traceIdLow(),
                addsResult ? values.valuesAfter(known, end) : known,
                Extras.of(
                        end.spanFailed() ? values.failureOf(end) : null,
                        first.stack(),
                        ending.key().equals(first.thread().key()) ? null : ending,
                        first.handOff()));
    }

    private Row row(
            EventCursor event, String operation, TracedThread thread, long durationNs, int depth, boolean withValues) {
        boolean isSpan = durationNs != Row.INSTANT;
        return new Row(
                ++serial,
                event.definition(),
                null,
                operation,
                thread,
                event.timeNs(),
                durationNs,
                depth,
                isSpan ? event.spanId() : 0,
                event.traceIdHigh(),
                event.traceIdLow(),
                withValues ? values.valuesOf(event) : null,
                withValues ? Extras.of(null, stackOf(event.stack()), null, isSpan ? HandOff.read(event) : null) : null);
    }

    private static @Nullable String stackOf(@Nullable List<String> frames) {
        return frames == null
                ? null
                : Texts.cut(frames.stream().map(Texts::name).collect(Collectors.joining("\n")), STACK_CHARS);
    }
}
