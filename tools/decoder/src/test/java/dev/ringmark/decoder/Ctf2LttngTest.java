package dev.ringmark.decoder;

import static dev.ringmark.decoder.Ctf2Text.event;
import static dev.ringmark.decoder.Ctf2Text.fragments;
import static dev.ringmark.decoder.Ctf2Text.struct;
import static dev.ringmark.decoder.Ctf2Text.unsigned;
import static dev.ringmark.decoder.Ctf2Text.variant;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Traces in the shape that LTTng 2.15 gives them. */
class Ctf2LttngTest {
    private static final String TIME = "default-clock-timestamp";
    private static final String ID = "event-record-class-id";

    @TempDir
    Path root;

    @Test
    void chunksAreOneTraceThatMergesWithRingmarks() throws Exception {
        chunk("lttng/1", packet(0, 0, 10), packet(1, 0, 30));
        chunk("lttng/2", packet(1, 0, 30), packet(3, 5, 50));
        TestTrace own = new TestTrace(root.resolve("own"), "t %d");
        own.append("ring", own.packetAt(20, 40));

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.times()).containsExactly(10L, 20L, 30L, 40L, 50L);
        assertThat(decoded.losses()).containsExactly(new Loss(5, 1, "discarded", 31, 51, false));
        assertThat(decoded.damage()).isEmpty();
    }

    @Test
    void contextsNameTheProcessAndThread() throws Exception {
        chunk("chunk", packet(0, 0, 10));

        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            assertThat(cursor.next()).isTrue();
            assertThat(List.of(cursor.process().pid(), cursor.threadId(), (long) cursor.cpu()))
                    .containsExactly(41L, 42L, 3L);
            assertThat(cursor.threadName()).isEqualTo("worker");
            assertThat(cursor.definition().context()).isEmpty();
        }
    }

    @Test
    void aPacketOfAnotherTraceIsDamage() throws Exception {
        byte[] foreign = packet(1, 0, 20);
        foreign[5] = 1;
        chunk("chunk", packet(0, 0, 10), foreign, packet(2, 0, 30));

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.times()).containsExactly(10L, 30L);
        assertThat(decoded.damage())
                .singleElement()
                .extracting(Damage::message)
                .asString()
                .contains("the uuid of another trace");
    }

    @Test
    void isFollowedWhileItsMetadataAndStreamGrow() throws Exception {
        Path chunk = chunk("chunk", packet(0, 0, 10));
        List<Damage> damage = new ArrayList<>();
        try (TraceFollower follower = TraceFollower.open(List.of(root), () -> 1000, damage::add)) {
            Files.write(chunk.resolve("metadata"), fragments(event(1, struct("later", unsigned(8)))), APPEND);
            Files.write(chunk.resolve("channel0_3"), packet(1, 0, 20, 1), APPEND);

            follower.poll(Long.MAX_VALUE);

            assertThat(Decoded.drain(follower.cursor(), damage).fields()).containsExactly("later 7");
            assertThat(damage).isEmpty();
        }
    }

    private Path chunk(String name, byte[]... packets) throws IOException {
        String header = struct(
                "magic",
                unsigned(32, "packet-magic-number"),
                "uuid",
                "{'type':'static-length-blob','length':16,'roles':['metadata-stream-uuid']}",
                "stream_id",
                unsigned(32, "data-stream-class-id"),
                "stream_instance_id",
                unsigned(64, "data-stream-id"));
        String context = struct(
                "timestamp_begin",
                unsigned(64, TIME),
                "timestamp_end",
                unsigned(64, "packet-end-default-clock-timestamp"),
                "content_size",
                unsigned(64, "packet-content-length"),
                "packet_size",
                unsigned(64, "packet-total-length"),
                "packet_seq_num",
                unsigned(64, "packet-sequence-number"),
                "events_discarded",
                unsigned(64, "discarded-event-record-counter-snapshot"),
                "cpu_id",
                unsigned(32));
        String forms = variant(
                        "'id'",
                        struct("timestamp", unsigned(27, TIME)),
                        struct("id", unsigned(32, ID), "timestamp", unsigned(64, TIME)))
                .replace("[0,0]", "[0,30]")
                .replace("[1,1]", "[31,31]");
        Path chunk = Files.createDirectories(root.resolve(name));
        Files.write(
                chunk.resolve("metadata"),
                fragments(
                        "{'type':'preamble','version':2,'uuid':[9" + ",0".repeat(15) + "]}",
                        "{'type':'trace-class','namespace':'lttng.org,2009','name':'','uid':'09000000-0000-0000-0000-000000000000',"
                                + "'environment':{'tracer_name':'lttng-ust','tracer_minor':15},'packet-header-field-class':"
                                + header + "}",
                        "{'type':'clock-class','id':'monotonic','frequency':1000000000,'origin':'unix-epoch'}",
                        "{'type':'data-stream-class','default-clock-class-id':'monotonic','packet-context-field-class':"
                                + context
                                + ",'event-record-header-field-class':" + struct("id", unsigned(5, ID), "v", forms)
                                + ",'event-record-common-context-field-class':"
                                + struct(
                                        "vpid",
                                        unsigned(32),
                                        "vtid",
                                        unsigned(32),
                                        "procname",
                                        "{'type':'static-length-string','length':17}")
                                + "}",
                        "{'type':'event-record-class','name':'app:step','attributes':{'lttng.org,2009':{'log-level':'debug:line'}},"
                                + "'payload-field-class':" + struct("n", unsigned(8)) + "}"));
        for (byte[] packet : packets) {
            Files.write(chunk.resolve("channel0_3"), packet, CREATE, APPEND);
        }
        return chunk;
    }

    private static byte[] packet(long sequence, long lost, int timeNs) {
        return packet(sequence, lost, timeNs, 0);
    }

    private static byte[] packet(long sequence, long lost, int timeNs, int eventId) {
        ByteBuffer packet = ByteBuffer.allocate(128).order(ByteOrder.LITTLE_ENDIAN);
        packet.putInt(0xC1FC1FC1).putLong(9).putLong(0).putInt(0).putLong(3);
        packet.putLong(timeNs - 1).putLong(timeNs + 1).putLong(114 * 8).putLong(128 * 8);
        packet.putLong(sequence).putLong(lost).putInt(3);
        packet.putInt(timeNs << 5 | eventId).putInt(41).putInt(42);
        return packet.put(Arrays.copyOf("worker".getBytes(UTF_8), 17))
                .put((byte) 7)
                .array();
    }
}
