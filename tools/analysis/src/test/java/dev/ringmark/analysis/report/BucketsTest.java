package dev.ringmark.analysis.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class BucketsTest {
    @Property(tries = 100, seed = "1")
    void aGridCountsEachTimeInItsCell(@ForAll List<Long> times) {
        TimeGrid grid = new TimeGrid(8);
        TimeGrid.Series series = grid.newSeries();
        times.stream().sorted().forEach(series::add);

        Map<Long, Long> counted = new TreeMap<>();
        for (int cell = 0; cell < series.size(); cell++) {
            counted.put(series.number(cell), series.count(cell));
        }
        assertThat(series.size()).isLessThanOrEqualTo(8);
        assertThat(counted)
                .isEqualTo(times.stream()
                        .collect(Collectors.groupingBy(time -> time >> grid.shift(), Collectors.counting())));
    }

    @Property(tries = 300, seed = "1")
    void aDurationLiesInItsBin(@ForAll @LongRange(max = Long.MAX_VALUE) long durationNs) {
        int bin = Latencies.binOf(durationNs);

        assertThat(bin).isLessThan(Latencies.BINS);
        assertThat(durationNs).isGreaterThanOrEqualTo((long) Latencies.startOf(bin));
        assertThat(bin == Latencies.BINS - 1 || durationNs < (long) Latencies.startOf(bin + 1))
                .isTrue();
    }
}
