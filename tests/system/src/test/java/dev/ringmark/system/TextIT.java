package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Awkward and long text, and events too large for a packet. Each text stands before a number that must survive it. */
class TextIT {
    private static final int MAX_TEXT_BYTES = 4096;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void awkwardTextLeavesTheNextFieldRightInEveryReader() throws Exception {
        sandbox.java(Awkward.class).recorded().run().assertClean();

        Trace trace = sandbox.read();
        Trace.assertCountsUp(trace.events(), 0);
        assertThat(trace.column("text"))
                .containsExactlyElementsOf(
                        Awkward.TEXTS.stream().map(Sample::stored).toList());
        sandbox.checkWithBabeltrace1(lines -> {
            assertThat(lines).hasSameSizeAs(Awkward.TEXTS);
            for (int n = 0; n < lines.size(); n++) {
                String stored = String.valueOf(Awkward.TEXTS.get(n).stored());
                assertThat(lines.get(n))
                        .endsWith(" text = \"" + stored.replaceFirst("\0.*", "") + "\", n = " + n + " }");
            }
        });
    }

    @Test
    void anEventLargerThanAnyPacketIsCountedAndItsNeighboursAreWritten() throws Exception {
        sandbox.java(Wide.class, 20, MAX_TEXT_BYTES).recorded().run().assertClean();

        Trace trace = sandbox.read();
        assertThat(trace.column("n")).containsExactly(0L, 1L);
        assertThat(trace.losses()).isEqualTo(Map.of("too_large", 1L));
    }

    @Test
    void anEventThatOnlyALargeRingHoldsIsWritten() throws Exception {
        sandbox.java(Wide.class, 15, MAX_TEXT_BYTES).recorded().run().assertClean();

        assertThat(sandbox.read().only("test:wide").values()).hasSize(15).containsOnly("x".repeat(MAX_TEXT_BYTES));
    }

    @ParameterizedTest
    @CsvSource({"1, 4096", "2, 1500"})
    void anEventThatFitsAPacketOfTheSmallestRingIsWritten(int fields, int bytes) throws Exception {
        sandbox.java(Wide.class, fields, bytes)
                .recorded("--buffer-size", "64k", "--when-full", "block:1m")
                .run()
                .assertClean();

        assertThat(sandbox.read().totals()).isEqualTo(Totals.lossless(3));
    }

    record Sample(String given, String stored) {
        static Sample kept(String text) {
            return new Sample(text, text);
        }
    }

    static final class Awkward {
        static final List<Sample> TEXTS = List.of(
                Sample.kept("a\0b"),
                Sample.kept(null),
                Sample.kept("null"),
                Sample.kept(""),
                Sample.kept("\0"),
                new Sample("a\uD83Db", "a\uFFFDb"),
                new Sample("\uDE00\uD83D", "\uFFFD\uFFFD"),
                Sample.kept(xs(MAX_TEXT_BYTES)),
                new Sample(xs(MAX_TEXT_BYTES + 1), xs(MAX_TEXT_BYTES - 3) + "…"),
                Sample.kept(xs(MAX_TEXT_BYTES - 4) + "😀"),
                new Sample(xs(MAX_TEXT_BYTES - 3) + "😀", xs(MAX_TEXT_BYTES - 3) + "…"),
                new Sample(xs(MAX_TEXT_BYTES - 5) + "😀😀", xs(MAX_TEXT_BYTES - 5) + "…"),
                new Sample("😀".repeat(1_000_000), "😀".repeat(MAX_TEXT_BYTES / 4 - 1) + "…"));

        public static void main(String[] args) {
            Marker marker = Marker.define("test:text", "text %s n %d");
            for (int n = 0; n < TEXTS.size(); n++) {
                marker.mark(TEXTS.get(n).given(), n);
            }
        }

        private static String xs(int count) {
            return "x".repeat(count);
        }
    }

    /** One event of so many texts of so many bytes, between two small ones. */
    static final class Wide {
        public static void main(String[] args) {
            Object[] texts = new Object[Integer.parseInt(args[0])];
            Arrays.fill(texts, "x".repeat(Integer.parseInt(args[1])));
            Counting.COUNT.mark(0);
            Marker.define("test:wide", "%s ".repeat(texts.length)).mark(texts);
            Counting.COUNT.mark(1);
        }
    }
}
