package dev.ringmark.analysis.report;

import java.util.Collection;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Keeps every span that is longer than a bound, which rises so that they fit. */
final class LongestSpans {
    private final PriorityQueue<Row> spans = new PriorityQueue<>(Comparator.comparingLong(Row::durationNs));
    private long maxBytes;
    private long bytes;
    private long boundNs = -1;

    LongestSpans(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    void offer(Row span) {
        if (span.durationNs() > boundNs) {
            spans.add(span);
            bytes += span.bytes();
            fit();
        }
    }

    void halve() {
        maxBytes = bytes / 2;
        fit();
    }

    /** Negative if no span was left out. */
    long boundNs() {
        return boundNs;
    }

    Collection<Row> rows() {
        return spans;
    }

    private void fit() {
        while (bytes > maxBytes) {
            Row shortest = spans.remove();
            bytes -= shortest.bytes();
            boundNs = shortest.durationNs();
        }
    }
}
