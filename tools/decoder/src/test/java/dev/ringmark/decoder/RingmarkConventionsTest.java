package dev.ringmark.decoder;

import static dev.ringmark.decoder.TestTrace.putText;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.decoder.Decoded.Event;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.TextLayout;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RingmarkConventionsTest {
    @TempDir
    Path root;

    @Test
    void decodesEveryStoredTypeAndHidesOnlyRealLengths() throws Exception {
        String format = "a %hhd\tb %u ip #n4u%x f #4f%f d %f \"ok\" %b x %s x_length %hu größe %s e %s";
        TestTrace trace = new TestTrace(root, format);
        trace.append(
                "ring",
                trace.packet(5)
                        .event(0, 5, -1, null, fields -> {
                            fields.put((byte) -3)
                                    .putLong(-1)
                                    .put(new byte[] {0, 0, 1, 2})
                                    .putFloat(0.5f)
                                    .putDouble(-2.25)
                                    .put((byte) 1);
                            putText(fields, "a\0ü".getBytes(UTF_8)).putShort((short) 9);
                            putText(putText(fields, TextLayout.nullBytes()), new byte[0]);
                        })
                        .bytes());

        Event event = Decoded.read(root).events().get(0);

        assertThat(event.fields())
                .isEqualTo(
                        "a -3 b 18446744073709551615 ip 258 f 0.5f d -2.25 ok true x 'a\0ü' x_length 9 grosse null e ''");
        assertThat(event.threadId()).isEqualTo(0xFFFFFFFFL);
        assertThat(event.definition().format()).isEqualTo(format);
    }

    @Test
    void aThreadsNameHoldsUntilItChangesOrThePacketEnds() throws Exception {
        TestTrace trace = new TestTrace(root, "");
        TestTrace.Packet first = trace.packet(1).event(0, 1, 7, "main", f -> {}).event(0, 2, 8, null, f -> {});
        for (int thread = 100; thread < 150; thread++) {
            first.event(0, 2, thread, "other", f -> {});
        }
        first.event(0, 3, 7, null, f -> {}).event(0, 4, 7, "büro", f -> {}).event(0, 5, 7, null, f -> {});
        trace.append(
                "ring",
                first.bytes(),
                trace.packet(6).event(0, 6, 7, null, f -> {}).bytes());

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.events())
                .filteredOn(event -> event.threadId() < 100)
                .extracting(Event::threadName)
                .containsExactly("main", null, "main", "büro", "büro", null);
        assertThat(decoded.events())
                .extracting(event -> event.definition().index())
                .containsOnly(0);
    }

    @Test
    void timesSurviveTheWrapOfTheCompactFormAndLongPauses() throws Exception {
        TestTrace trace = new TestTrace(root, "t %d");
        long wrap = 1L << 32;
        trace.append("ring", trace.packetAt(wrap - 1, wrap + 1, 2 * wrap, 9 * wrap, 9 * wrap));

        assertThat(Decoded.read(root).times()).containsExactly(wrap - 1, wrap + 1, 2 * wrap, 9 * wrap, 9 * wrap);
    }

    @Test
    void eachChunkCountsOnlyItsOwnLosses() throws Exception {
        TestTrace first = new TestTrace(root.resolve("chunk-1"));
        first.lossTotal(LossCause.RINGS_FULL, 10, 0);
        first.lossTotal(LossCause.RINGS_FULL, 20, 17);
        TestTrace second = new TestTrace(root.resolve("chunk-2"));
        second.lossTotal(LossCause.RINGS_FULL, 20, 17);
        second.lossTotal(LossCause.RINGS_FULL, 40, 20);
        second.lossTotal(LossCause.TOO_LARGE, 20, 0);
        second.lossTotal(LossCause.TOO_LARGE, 30, 1);

        assertThat(Decoded.read(root).losses())
                .containsExactly(
                        new Loss(17, 0, "rings_full", 10, 20, false),
                        new Loss(1, 0, "too_large", 20, 30, false),
                        new Loss(3, 0, "rings_full", 20, 40, false));
        assertThat(Decoded.read(second.directory).losses())
                .extracting(Loss::events)
                .containsExactly(1L, 3L);
    }

    @Test
    void aNewerFormatIsRefusedByItsVersionEvenIfItsSyntaxIsUnknown() throws Exception {
        TestTrace trace = new TestTrace(root, "");
        trace.editMetadata("ringmark_format = 1", "ringmark_format = 2");
        trace.editMetadata("event {", "novelty {");

        assertThatThrownBy(() -> Decoded.read(root))
                .isInstanceOf(TraceException.class)
                .hasMessageContaining("trace format version 2, but this Ringmark reads up to 1");
    }
}
