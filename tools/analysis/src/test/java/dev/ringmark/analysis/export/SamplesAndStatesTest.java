package dev.ringmark.analysis.export;

import static dev.ringmark.analysis.export.Viewed.INSTANT;
import static dev.ringmark.analysis.report.TimedTrace.ORIGIN_NS;
import static dev.ringmark.analysis.samples.SampledTrace.MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.analysis.print.TreePrinter;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.analysis.samples.SampledTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SamplesAndStatesTest {
    @TempDir
    Path root;

    @Test
    void samplesStandAtTheirTrueTimeAndThreadWithoutTheirDefinitions() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop").at(1000);
        new SampledTrace(trace).cpu(20, 2, 1).allocated(30, 3, 0, 64, "byte[]").stack(1, "Cart.total", "Page.get");

        assertThat(Viewed.inBothFormats(trace.finish(), ORIGIN_NS))
                .containsExactly(
                        new Viewed(
                                "shop/t2",
                                "jvm:cpu_sample",
                                20,
                                INSTANT,
                                "{period_ns=10000000 @stack=[Cart.total:7 Page.get:7]}"),
                        new Viewed("shop/t3", "jvm:alloc_sample", 30, INSTANT, "{bytes=64 type=byte[]}"));
    }

    @Test
    void aStateIsKnownOnlyWhereItIsCoveredAndNothingWasLost() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        SampledTrace kernel = new SampledTrace(trace);
        switchAt(trace, kernel, 10, "running");
        trace.at(15).lose(1);
        switchAt(trace, kernel, 20, "running");
        kernel.switched(2, "running").switched(0, "running");
        switchAt(trace, kernel, 30, "preempted");
        switchAt(trace, kernel, 120, "blocked");
        switchAt(trace, kernel, 250, "running");
        switchAt(trace, kernel, 320, "blocked");
        trace.at(1000);
        kernel.covered(0, 100, "1").covered(100, 200, "1").covered(300, 400, "1");

        assertThat(Viewed.inBothFormats(trace.finish(), ORIGIN_NS))
                .filteredOn(viewed -> !viewed.name().equals("lost events"))
                .containsExactly(
                        new Viewed("shop/t1 state", "running", 20, 30, "{}"),
                        new Viewed("shop/t1 state", "preempted", 30, 120, "{}"),
                        new Viewed("shop/t1 state", "blocked", 120, 200, "{}"),
                        new Viewed("shop/t1 state", "unknown", 200, 320, "{}"),
                        new Viewed("shop/t1 state", "blocked", 320, 400, "{}"));
    }

    @Test
    void aCutKeepsTheStacksOfItsSamplesAndNoOtherStackOrLoss() throws Exception {
        TimedTrace trace = new TimedTrace(root.resolve("trace"), "shop");
        SampledTrace jvm = new SampledTrace(trace);
        jvm.stack(1, "Early.call").stack(3, "Unused.call");
        trace.at(10).lose(5).at(100 * MS);
        jvm.cpu(99 * MS, 1, 1).cpu(99 * MS, 1, 2).cpu(99 * MS, 1, 4).stack(4, "Selected.call");
        trace.at(5000 * MS);
        jvm.stack(2, "Late.call").cpu(4999 * MS, 1, 3);
        Path cut = Files.createDirectory(root.resolve("cut"));

        try (EventCursor cursor = TimedTrace.open(trace.finish())) {
            cursor.select(new Selection().between(ORIGIN_NS + 50 * MS, ORIGIN_NS + 150 * MS));
            assertThat(SampleCut.write(cursor, cut)).isEqualTo(9);
        }

        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (EventCursor cursor = TimedTrace.open(cut)) {
            TextPrinter.print(cursor, text);
        }
        assertThat(text.toString(UTF_8))
                .containsSubsequence("\n    at Early.call:7\n", "\n    at Late.call:7\n", "\n    at Selected.call:7\n")
                .doesNotContain("Unused", "lost")
                .hasLineCount(12);
    }

    @Test
    void aTreeCountsSamplesOnTheirSpansAndHasNoSwitchOrDefinition() throws Exception {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (EventCursor cursor = TimedTrace.open(SampledTrace.shop(root))) {
            TreePrinter.print(cursor, text);
        }

        assertThat(text.toString(UTF_8))
                .contains("order 50 [1 CPU sample]\n", "submitter_tid 1 [3 CPU samples] [on t2]\n")
                .doesNotContain("jvm:", "sched:");
    }

    private static void switchAt(TimedTrace trace, SampledTrace kernel, long timeNs, String state) throws IOException {
        trace.at(timeNs);
        kernel.switched(1, state);
    }
}
