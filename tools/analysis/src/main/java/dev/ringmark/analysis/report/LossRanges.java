package dev.ringmark.analysis.report;

import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The losses and skips. When there are too many, those of one process and cause that are close in time are merged. */
final class LossRanges {
    /** With a null process, it stands for all the sources past the limit. */
    record Source(@Nullable TracedProcess process, String cause, boolean skipped) {}

    record Gap(Source source, long fromNs, long toNs, long events, long packets) {
        Gap joined(Gap other) {
            return new Gap(
                    source,
                    Math.min(fromNs, other.fromNs),
                    Math.max(toNs, other.toNs),
                    sum(events, other.events),
                    sum(packets, other.packets));
        }
    }

    private final Map<Source, List<Gap>> bySource = new LinkedHashMap<>();
    private final int maxGaps;
    private int size;

    /** Gaps are merged if their end times are equal when shifted right by this; none are while it is negative. */
    private int shift = -1;

    LossRanges(int maxGaps) {
        this.maxGaps = maxGaps;
    }

    void add(TracedProcess process, Loss loss) {
        Source source = new Source(process, loss.cause(), loss.skipped());
        if (bySource.size() >= maxGaps / 8 && !bySource.containsKey(source)) {
            source = new Source(null, "various", loss.skipped());
        }
        Gap gap = new Gap(source, Math.min(loss.fromNs(), loss.toNs()), loss.toNs(), loss.events(), loss.packets());
        append(bySource.computeIfAbsent(source, unused -> new ArrayList<>()), gap);
        while (size > maxGaps) {
            coarsen();
        }
    }

    boolean joinedAny() {
        return shift >= 0;
    }

    long total(boolean skipped) {
        return all().stream()
                .filter(gap -> gap.source.skipped == skipped)
                .mapToLong(Gap::events)
                .reduce(0, LossRanges::sum);
    }

    /** Whole packets that another tracer lost, whose events are in no total. */
    long packets() {
        return all().stream().mapToLong(Gap::packets).reduce(0, LossRanges::sum);
    }

    List<Gap> all() {
        return bySource.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingLong(Gap::fromNs))
                .toList();
    }

    private void append(List<Gap> gaps, Gap gap) {
        int last = gaps.size() - 1;
        if (shift >= 0 && last >= 0 && gap.toNs >> shift <= gaps.get(last).toNs >> shift) {
            gaps.set(last, gaps.get(last).joined(gap));
        } else {
            gaps.add(gap);
            size++;
        }
    }

    private void coarsen() {
        shift++;
        size = 0;
        bySource.replaceAll((source, gaps) -> {
            List<Gap> fewer = new ArrayList<>();
            gaps.forEach(gap -> append(fewer, gap));
            return fewer;
        });
    }

    /** Saturates, since a damaged counter can hold anything. */
    private static long sum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }
}
