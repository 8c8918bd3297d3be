package dev.ringmark.analysis.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.Routes;
import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.decoder.EventCursor;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperationTableTest {
    @TempDir
    Path root;

    @Test
    void itListsEveryKindOfSpanWithTheMostTimeFirst() throws Exception {
        assertThat(read(Routes.write(root), true).table().text()).startsWith("""
                Spans  Failed   Total     p50     p99     Max  Operation
                    1       0  900 ns  900 ns  900 ns  900 ns  job
                    1       0  300 ns  300 ns  300 ns  300 ns  GET /b\\x1b (http:server)
                    2       1  140 ns   40 ns  100 ns  100 ns  GET /a (http:server)
                    1       0   20 ns   20 ns   20 ns   20 ns  select ? (jdbc:query)
                """);
    }

    @Test
    void requestsArePreferredToSlowerSpansOnlyIfThereAreAny() throws Exception {
        Path routes = Routes.write(root.resolve("routes"));

        assertThat(read(routes, true).slowest()).map(Occurrence::durationNs).containsExactly(300L, 100L);
        assertThat(read(routes, false).slowest()).map(Occurrence::durationNs).containsExactly(900L, 300L);
        assertThat(read(Incident.write(root.resolve("incident")), true).slowest())
                .hasSize(2);
    }

    private static Candidates read(Path trace, boolean prefersServers) throws Exception {
        try (EventCursor cursor = SampleTrace.open(trace)) {
            return Candidates.read(cursor, 2, List.of(), prefersServers);
        }
    }
}
