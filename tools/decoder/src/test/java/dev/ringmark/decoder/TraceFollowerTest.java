package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.LossCause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceFollowerTest {
    private static final long NOW_NS = 1_000_000;

    @TempDir
    Path root;

    private final List<Damage> damage = new ArrayList<>();
    private TraceFollower follower;

    @AfterEach
    void nothingWasTakenForDamage() {
        follower.close();
        assertThat(damage).isEmpty();
    }

    @Test
    void startsAtThePresentOfALongStreamThatEndsInHalfAPacket() throws Exception {
        TestTrace old = chunk(1);
        old.append("ring", old.packetAt(1));
        TestTrace chunk = chunk(2);
        for (int i = 1; i <= 10; i++) {
            chunk.append(
                    "ring",
                    chunk.numberedPacketAt(
                            i, LongStream.range(i * 3000L, (i + 1) * 3000L).toArray()));
        }
        chunk.lossTotal(LossCause.RINGS_FULL, 1, 0);
        chunk.lossTotal(LossCause.RINGS_FULL, 2, 40);
        byte[] next = chunk.numberedPacketAt(11, 50_000);
        chunk.append("ring", Arrays.copyOf(next, 80));
        follow();
        assertThat(poll().events()).isEmpty();

        chunk.append("ring", Arrays.copyOfRange(next, 80, next.length));
        chunk.lossTotal(LossCause.RINGS_FULL, 3, 42);
        Decoded decoded = poll();

        assertThat(decoded.times()).containsExactly(50_000L);
        assertThat(decoded.losses()).containsExactly(new Loss(2, 0, "rings_full", 2, 3, false));
        assertThat(follower.missedPackets()).isZero();
    }

    @Test
    void aPacketComesOnceWhenItsLastByteHas() throws Exception {
        follow();
        TestTrace chunk = chunk(1);
        for (int number = 0; number < 2; number++) {
            for (byte part : chunk.numberedPacketAt(number, number + 5)) {
                assertThat(poll().events()).isEmpty();
                chunk.append("ring", new byte[] {part});
            }
            assertThat(poll().times()).containsExactly(number + 5L);
        }
    }

    @Test
    void mergesWhatItHoldsBackWithWhatTurnsUpMeanwhile() throws Exception {
        follow();
        TestTrace chunk = chunk(1);
        chunk.append("ring-0", chunk.packetAt(10, 20, 40));
        follower.poll(15);
        assertThat(follower.cursor().next()).isTrue();

        TestTrace other = new TestTrace(root.resolve("other/deep"), "t %d");
        other.append("ring-0", other.packetAt(5, 30));
        TestTrace next = chunk(2);
        next.append("ring-1", next.packetAt(25));
        follower.poll(35);

        assertThat(Decoded.drain(follower.cursor(), damage).times()).containsExactly(5L, 20L, 25L, 30L);
        assertThat(poll().times()).containsExactly(40L);
        assertThat(follower.cursor().processes()).hasSize(2);
    }

    @Test
    void readsTheEndOfAChunkBeforeTheNextAndLearnsNewTypes() throws Exception {
        TestTrace first = chunk(999_999);
        follow();
        first.append("ring", first.numberedPacketAt(0, 1));
        for (int number = 1; number <= 3; number++) {
            TestTrace chunk = chunk(999_999 + number);
            chunk.append("ring", chunk.numberedPacketAt(number, number + 1));
        }
        assertThat(poll().times()).containsExactly(1L, 2L, 3L, 4L);

        TestTrace grown = TestTrace.chunk(root.resolve("shop"), 1_000_002, "t %d", "late %d");
        grown.append(
                "ring-1",
                grown.packet(9)
                        .event(1, 9, 1, "main", fields -> fields.putLong(7))
                        .bytes());

        assertThat(poll().fields()).containsExactly("late 7");
        assertThat(follower.missedPackets()).isZero();
    }

    @Test
    void countsThePacketsAndLossesOfChunksThatWereDeletedFirst() throws Exception {
        follow();
        List<TestTrace> chunks = new ArrayList<>();
        for (int number = 0; number < 5; number++) {
            TestTrace chunk = chunk(number + 1);
            chunk.append(
                    "ring",
                    chunk.numberedPacketAt(2L * number, 10L * number),
                    chunk.numberedPacketAt(2L * number + 1, 10L * number + 1));
            chunk.lossTotal(LossCause.RINGS_FULL, 10L * number, number);
            chunk.lossTotal(LossCause.RINGS_FULL, 10L * number + 5, number + 1);
            chunks.add(chunk);
            // Two are found before they are deleted, and two are never seen.
            if (number == 1) {
                follower.poll(0);
            }
        }
        for (TestTrace chunk : chunks.subList(0, 4)) {
            TestTrace.delete(chunk.directory);
        }
        Decoded decoded = poll();

        assertThat(decoded.times()).containsExactly(0L, 1L, 40L, 41L);
        assertThat(follower.missedPackets()).isEqualTo(6);
        assertThat(decoded.losses().stream().mapToLong(Loss::events).sum()).isEqualTo(5);
    }

    @Test
    void aWriterWhoseClockIsAheadIsNotKeptWaiting() throws Exception {
        follow();
        TestTrace chunk = chunk(1);
        chunk.append("ring", chunk.packetAt(5 * NOW_NS, 5 * NOW_NS + 1));

        assertThat(poll().events()).hasSize(2);
    }

    @Test
    void oneOfManyQuietTracesIsNoticedInItsTurn() throws Exception {
        List<TestTrace> traces = new ArrayList<>();
        for (int number = 0; number < 150; number++) {
            traces.add(new TestTrace(root.resolve("trace-" + number), "t %d"));
        }
        Files.createSymbolicLink(root.resolve("loop"), root);
        follow();
        traces.get(149).append("ring", traces.get(149).packetAt(7));

        assertThat(Stream.of(poll(), poll(), poll()).flatMap(decoded -> decoded.times().stream()))
                .containsExactly(7L);
    }

    @Test
    void damageIsReportedOnceAndPassedOver() throws Exception {
        follow();
        TestTrace chunk = chunk(1);
        Path ring = chunk.append("ring", new byte[200]);
        Path metadata =
                Files.writeString(Files.createDirectory(root.resolve("bad")).resolve("metadata"), "no trace");
        assertThat(poll().events()).isEmpty();
        chunk.append("ring", chunk.packetAt(3));

        assertThat(poll().times()).containsExactly(3L);
        assertThat(damage).extracting(Damage::file).containsExactlyInAnyOrder(ring, metadata);
        damage.clear();
    }

    private TestTrace chunk(int number) throws IOException {
        return TestTrace.chunk(root.resolve("shop"), number, "t %d");
    }

    private void follow() throws TraceException {
        follower = TraceFollower.open(List.of(root), () -> NOW_NS, damage::add);
    }

    private Decoded poll() {
        follower.poll(NOW_NS + 1);
        return Decoded.drain(follower.cursor(), damage);
    }
}
