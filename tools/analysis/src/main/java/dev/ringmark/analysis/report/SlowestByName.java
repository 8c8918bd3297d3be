package dev.ringmark.analysis.report;

import dev.ringmark.analysis.report.ThreadActivity.Inside;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.analysis.spans.TimedSpan;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the slowest spans of each name, with what their threads did meanwhile. When they do not fit, first fewer spans
 * of each name are kept, and then fewer of the rows inside them.
 */
final class SlowestByName {
    private static final int PER_NAME = 50;

    /** Up to this many per name, a span with its inner rows is worth more than two without. */
    private static final int FEW_PER_NAME = 3;

    record Slow(Row span, Inside inside, long bytes) implements TimedSpan {
        @Override
        public long startNs() {
            return span.startNs();
        }

        @Override
        public long durationNs() {
            return span.durationNs();
        }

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

    private final ThreadActivity threads;
    private final List<SlowestSpans<Slow>> byName = new ArrayList<>();
    private long maxBytes;
    private long bytes;
    private int perName = PER_NAME;
    private int insideRows = ThreadActivity.HISTORY_ROWS;

    SlowestByName(ThreadActivity threads, long maxBytes) {
        this.threads = threads;
        this.maxBytes = maxBytes;
    }

    void offer(int name, Row span, ThreadActivity.State thread) {
        while (byName.size() <= name) {
            byName.add(new SlowestSpans<>(perName, Long.MAX_VALUE, Slow::bytes));
        }
        SlowestSpans<Slow> slowest = byName.get(name);
        if (perName > 0 && slowest.mayKeep(span.durationNs())) {
            bytes -= slowest.bytes();
            slowest.offer(Slow.of(span, threads.inside(thread, span, insideRows)));
            bytes += slowest.bytes();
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
        return byName.stream()
                .flatMap(slowest -> slowest.slowestFirst().stream())
                .toList();
    }

    private void fit() {
        while (bytes > maxBytes) {
            if (perName > FEW_PER_NAME || insideRows == 0) {
                perName /= 2;
                byName.forEach(slowest -> slowest.limitCount(perName));
            } else {
                insideRows /= 2;
                byName.forEach(slowest -> slowest.replaceAll(slow -> slow.withAtMost(insideRows)));
            }
            bytes = byName.stream().mapToLong(SlowestSpans::bytes).sum();
        }
    }
}
