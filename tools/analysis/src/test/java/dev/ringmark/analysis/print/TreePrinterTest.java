package dev.ringmark.analysis.print;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.explain.EventLoop;
import dev.ringmark.analysis.explain.Incident;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TreePrinterTest {
    @TempDir
    Path root;

    @Test
    void wholeSpansAndLateWaitsStandWhereTheyBegan() throws Exception {
        String tree = print(Incident.write(root), Long.MAX_VALUE);

        assertThat(tree).contains("""
                shop[42] second
                100000000Z    110 ms  request path /<b>slow</b>\\x1b [failed: "late"]
                101000000Z    105 ms    pay
                102000000Z     99 ms      jvm:monitor_enter Ledger, held by first
                202000000Z      3 ms      query sql update
                shop[42] first
                """, "shop[42] JVM\n207000000Z      6 ms  jvm:safepoint G1Collect\n");
    }

    @Test
    void aSpanThatOutlastsABatchIsContinued() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType main = trace.define("main", "");
        EventType step = trace.define("step", "n %ld");
        trace.at(1)
                .begin(main, 1)
                .at(2)
                .mark(step, 1L)
                .at(3)
                .mark(step, 2L)
                .at(4)
                .end(main, 1, 3, null)
                .at(5)
                .mark(step, 3L);

        assertThat(print(trace.finish(), 400)).isEqualTo("""
                shop[42] main
                000000001Z      open  main
                000000002Z              step n 1
                000000001Z      3 ns  main (continued)
                000000003Z              step n 2
                000000005Z            step n 3
                """);
    }

    @Test
    void interleavedRequestsHaveTheirOwnCallsOrNone() throws Exception {
        assertThat(print(EventLoop.write(root.resolve("ids"), true), Long.MAX_VALUE))
                .isEqualTo("""
                shop[42] loop
                000000000Z     70 ms  first
                020000000Z     30 ms    query
                010000000Z    100 ms  second
                075000000Z     20 ms    job [on worker]
                """);
        assertThat(print(EventLoop.write(root.resolve("none"), false), Long.MAX_VALUE))
                .contains("ms  first\n", "ms  second\n", "ms  query\n", "ms  job\n");
    }

    private static String print(Path trace, long batchBytes) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (EventCursor cursor = TimedTrace.open(trace)) {
            new TreePrinter(cursor, out, batchBytes).print();
        }
        return out.toString(StandardCharsets.UTF_8).replace("2023-11-14T22:14:00.", "");
    }
}
