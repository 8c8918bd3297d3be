package dev.ringmark.analysis.spans;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** Keeps the slowest of the spans that it is offered, up to a number and a size. Of two equal ones it keeps the earlier. */
public final class SlowestSpans<T extends TimedSpan> {
    private static final Comparator<TimedSpan> QUICKEST_FIRST = Comparator.comparingLong(TimedSpan::durationNs)
            .thenComparing(Comparator.comparingLong(TimedSpan::startNs).reversed());

    private final PriorityQueue<T> kept = new PriorityQueue<>(QUICKEST_FIRST);
    private final ToLongFunction<T> sizeOf;
    private int maxCount;
    private long maxBytes;
    private long bytes;
    private long boundNs = -1;

    public SlowestSpans(int maxCount) {
        this(maxCount, Long.MAX_VALUE, span -> 0);
    }

    public SlowestSpans(int maxCount, long maxBytes, ToLongFunction<T> sizeOf) {
        this.maxCount = maxCount;
        this.maxBytes = maxBytes;
        this.sizeOf = sizeOf;
    }

    /** If not, {@link #offer} would ignore such a span, so the caller need not make one. */
    public boolean mayKeep(long durationNs) {
        return durationNs > boundNs;
    }

    public void offer(T span) {
        if (mayKeep(span.durationNs())) {
            kept.add(span);
            bytes += sizeOf.applyAsLong(span);
            dropQuickest();
        }
    }

    public void removeIf(Predicate<T> unwanted) {
        if (kept.removeIf(unwanted)) {
            bytes = kept.stream().mapToLong(sizeOf).sum();
        }
    }

    /** Replaces each span by another that is as slow. */
    public void replaceAll(UnaryOperator<T> replacement) {
        List<T> replaced = kept.stream().map(replacement).toList();
        kept.clear();
        kept.addAll(replaced);
        bytes = kept.stream().mapToLong(sizeOf).sum();
    }

    public void limitCount(int count) {
        maxCount = count;
        dropQuickest();
    }

    public void halveBytes() {
        maxBytes = bytes / 2;
        dropQuickest();
    }

    public long bytes() {
        return bytes;
    }

    /** Every span that took longer is kept. Negative if none was left out. */
    public long boundNs() {
        return boundNs;
    }

    public List<T> slowestFirst() {
        return kept.stream().sorted(QUICKEST_FIRST.reversed()).toList();
    }

    private void dropQuickest() {
        while (kept.size() > maxCount || bytes > maxBytes) {
            T quickest = kept.remove();
            bytes -= sizeOf.applyAsLong(quickest);
            boundNs = quickest.durationNs();
        }
    }
}
