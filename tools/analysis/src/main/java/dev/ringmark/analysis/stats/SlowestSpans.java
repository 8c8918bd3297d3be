package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.stats.TraceStats.SlowSpan;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.SpanPart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the slowest spans of any name. */
final class SlowestSpans {
    /** Of two that are equally slow, the earlier counts as the slower. */
    private static final class QuickestFirst implements Comparator<SlowSpan> {
        @Override
        public int compare(SlowSpan a, SlowSpan b) {
            int byDuration = Long.compare(a.durationNs(), b.durationNs());
            return byDuration != 0 ? byDuration : Long.compare(b.beginNs(), a.beginNs());
        }
    }

    private final int count;
    private final PriorityQueue<SlowSpan> kept = new PriorityQueue<>(new QuickestFirst());

    SlowestSpans(int count) {
        this.count = count;
    }

    /** Needs the cursor at a part of a span. */
    void add(EventCursor event) {
        long durationNs = event.spanDurationNs();
        if (count == 0
                || event.definition().spanPart() == SpanPart.BEGIN
                || (kept.size() == count && durationNs <= kept.element().durationNs())) {
            return;
        }
        kept.add(new SlowSpan(
                event.definition().name(),
                event.spanId(),
                event.timeNs() - durationNs,
                durationNs,
                event.spanFailed(),
                event.process(),
                event.threadId(),
                Labels.thread(event.threadId(), event.threadName()),
                Labels.traceId(event.traceIdHigh(), event.traceIdLow())));
        if (kept.size() > count) {
            kept.remove();
        }
    }

    List<SlowSpan> slowestFirst() {
        List<SlowSpan> spans = new ArrayList<>(kept);
        spans.sort(new QuickestFirst().reversed());
        return List.copyOf(spans);
    }
}
