package dev.ringmark.analysis.diff;

import dev.ringmark.decoder.EventCursor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;

/** The time in which any process was between its first span and its last, so that a night between two runs is left out. */
final class RecordedTime {
    private LongSummaryStatistics[] byProcess = new LongSummaryStatistics[0];

    void add(EventCursor event) {
        int index = event.process().index();
        if (index >= byProcess.length) {
            byProcess = Arrays.copyOf(byProcess, 2 * index + 1);
        }
        if (byProcess[index] == null) {
            byProcess[index] = new LongSummaryStatistics();
        }
        byProcess[index].accept(event.timeNs());
    }

    long totalNs() {
        List<LongSummaryStatistics> ranges = Arrays.stream(byProcess)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(LongSummaryStatistics::getMin))
                .toList();
        long totalNs = 0;
        long countedUntilNs = Long.MIN_VALUE;
        for (LongSummaryStatistics range : ranges) {
            if (range.getMax() > countedUntilNs) {
                totalNs += range.getMax() - Math.max(range.getMin(), countedUntilNs);
                countedUntilNs = range.getMax();
            }
        }
        return totalNs;
    }
}
