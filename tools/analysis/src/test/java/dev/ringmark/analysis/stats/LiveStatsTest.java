package dev.ringmark.analysis.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.MarkerTrace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveStatsTest {
    private static final long SECOND_NS = 1_000_000_000L;

    @TempDir
    Path root;

    @Test
    void ratesAreOfTheIntervalAndCountsOfAllTime() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).define("order", "symbol %s");
        for (String symbol : new String[] {"A", "A", "A", "A", "\033[2J", null, "A"}) {
            trace.event(1, "main", new Object[] {symbol});
        }

        assertThat(trace.render((cursor, out) -> {
                    LiveStats stats = new LiveStats(cursor, new Breakdown("symbol", false, null), false, 0);
                    stats.readUpTo(4);
                    stats.endInterval(SECOND_NS, 0);
                    stats.readUpTo(4);
                    stats.endInterval(3 * SECOND_NS, 2);
                    out.write(stats.text(2).getBytes(StandardCharsets.UTF_8));
                }))
                .isEqualTo("""
                1970-01-01T00:00:03Z  1.5 events/s, 7 in all, 0 lost
                Fell behind: the events of at least 2 packets are not counted.

                Rate/s  Count  Group
                   0.5      5  order symbol="A"
                   0.5      1  order symbol="\\x1b[2J"
                (1 more; --format json lists all)

                Rate/s  Events  Event
                   1.5       7  order

                Rate/s  Events  Lost/s  Lost  Skipped  Process
                   1.5       7       0     0        0  shop[42]
                """);
    }

    @Test
    void groupsStayBoundedAndALateFrequentOneKeepsItsPlace() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).define("a", "id %d");
        int rare = 5 * Groups.MAX_GROUPS;
        for (long id = 0; id < rare; id++) {
            trace.event(1, null, id);
            if (id >= rare - Groups.MAX_GROUPS) {
                trace.event(1, null, -1L);
            }
        }
        trace.render((cursor, out) -> {
            Groups groups = new Groups(new Breakdown("id", false, null), false);
            while (cursor.next()) {
                groups.add(cursor);
            }
            List<Groups.Row> rows = groups.takeRows();

            assertThat(rows).hasSizeLessThanOrEqualTo(Groups.MAX_GROUPS);
            assertThat(rows.get(0).value()).isEqualTo(-1L);
            assertThat(rows.get(0).count().total()).isEqualTo(Groups.MAX_GROUPS);
            assertThat(groups.cut()
                            + rows.stream()
                                    .mapToLong(row -> row.count().total())
                                    .sum())
                    .isEqualTo(rare + Groups.MAX_GROUPS);
        });
        assertThat(frame(trace, new Breakdown("id", false, null))).contains("Too many groups");
    }

    @Test
    void aHistogramHasABucketForEachPowerOfTwo() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).define("a", "x %f");
        for (double x : new double[] {-3, 0, 0.3, 4, 5, 7.5, Double.NaN}) {
            trace.event(1, null, x);
        }

        assertThat(frame(trace, new Breakdown(null, true, "x"))).contains("""
                Rate/s  Count  Min    p50  p99  Max  Group
                     6      6   -3  0.297  7.5  7.5  a

                From   To  Count  x of a
                  -4   -2      1  ##############
                   0    0      1  ##############
                0.25  0.5      1  ##############
                   4    8      3  ########################################
                """);
        assertThat(frame(trace, new Breakdown("y", true, "x"))).contains("no event so far has a field 'y'");
    }

    @Test
    void percentilesAreWithinTwoPercentForAnySignAndSize() {
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            double shift = random.nextDouble();
            double[] values = random.doubles(1000)
                    .map(x -> Math.signum(x - shift) * Math.pow(10, 20 * random.nextDouble() - 5))
                    .sorted()
                    .toArray();
            ValueHistogram histogram = new ValueHistogram(ValueHistogram.COARSE);
            Arrays.stream(values).forEach(histogram::add);
            ValueHistogram.Shape shape = histogram.shape();

            assertThat(shape.p50() / values[499]).isBetween(0.98, 1.0);
            assertThat(shape.p99() / values[989]).isBetween(0.98, 1.0);
        }
    }

    private static String frame(MarkerTrace trace, Breakdown breakdown) throws Exception {
        return trace.render((cursor, out) -> {
            LiveStats stats = new LiveStats(cursor, breakdown, false, 0);
            stats.readUpTo(Long.MAX_VALUE);
            stats.endInterval(SECOND_NS, 0);
            out.write((stats.text(10) + stats.warning()).getBytes(StandardCharsets.UTF_8));
        });
    }
}
