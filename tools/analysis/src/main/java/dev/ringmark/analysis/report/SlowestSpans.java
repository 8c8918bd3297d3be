package dev.ringmark.analysis.report;

import dev.ringmark.analysis.report.Threads.Inside;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Keeps the slowest spans of each name, with what their threads did meanwhile. When they do not fit, first fewer spans of
 * each name are kept, and then less of their insides.
 */
final class SlowestSpans {
    private static final int PER_NAME = 50;

    /** Up to here, a span with its inside is worth more than two without. */
    private static final int FEW_PER_NAME = 3;

    record Slow(Row span, Inside inside, long bytes) {
        static Slow of(Row span, Inside inside) {
            long bytes = span.bytes();
            for (Row row : inside.rows()) {
                bytes += row.bytes();
            }
            return new Slow(span, inside, bytes);
        }

        Slow withAtMost(int rows) {
            if (inside.rows().size() <= rows) {
                return this;
            }
            boolean whole = inside.whole() && inside.rows().get(rows).endNs() < span.startNs();
            return of(span, new Inside(List.copyOf(inside.rows().subList(0, rows)), whole));
        }
    }

    private final Threads threads;
    private final List<PriorityQueue<Slow>> byName = new ArrayList<>();
    private long maxBytes;
    private long bytes;
    private int perName = PER_NAME;
    private int insideRows = Threads.HISTORY_ROWS;

    SlowestSpans(Threads threads, long maxBytes) {
        this.threads = threads;
        this.maxBytes = maxBytes;
    }

    void offer(int name, Row span, Threads.State thread) {
        while (byName.size() <= name) {
            byName.add(new PriorityQueue<>(Comparator.comparingLong(slow -> slow.span.durationNs())));
        }
        PriorityQueue<Slow> slowest = byName.get(name);
        Slow quickest = slowest.peek();
        if (slowest.size() < perName || (quickest != null && span.durationNs() > quickest.span.durationNs())) {
            Slow slow = Slow.of(span, threads.inside(thread, span, insideRows));
            slowest.add(slow);
            bytes += slow.bytes;
            dropQuickest(slowest);
            fit();
        }
    }

    void halve() {
        maxBytes = bytes / 2;
        fit();
    }

    int perName() {
        return perName;
    }

    int insideRows() {
        return insideRows;
    }

    List<Slow> all() {
        return byName.stream().flatMap(PriorityQueue::stream).toList();
    }

    private void fit() {
        while (bytes > maxBytes) {
            if (perName > FEW_PER_NAME || insideRows == 0) {
                perName /= 2;
                byName.forEach(this::dropQuickest);
            } else {
                insideRows /= 2;
                byName.forEach(this::shortenInsides);
            }
        }
    }

    private void dropQuickest(PriorityQueue<Slow> slowest) {
        while (slowest.size() > perName) {
            bytes -= slowest.remove().bytes;
        }
    }

    private void shortenInsides(PriorityQueue<Slow> slowest) {
        List<Slow> before = List.copyOf(slowest);
        slowest.clear();
        for (Slow slow : before) {
            Slow shorter = slow.withAtMost(insideRows);
            bytes += shorter.bytes - slow.bytes;
            slowest.add(shorter);
        }
    }
}
