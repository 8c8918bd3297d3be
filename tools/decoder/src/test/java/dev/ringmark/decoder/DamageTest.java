package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamageTest {
    @TempDir
    Path root;

    private TestTrace trace;
    private Path ring;
    private byte[] whole;
    private int packetBytes;

    @BeforeEach
    void writeThreePackets() throws Exception {
        trace = new TestTrace(root.resolve("good"), "t %d");
        ring = trace.append("ring", trace.packetAt(1, 2), trace.packetAt(3, 4), trace.packetAt(5, 6));
        whole = Files.readAllBytes(ring);
        packetBytes = whole.length / 3;
    }

    @Test
    void aCutAtAnyOffsetGivesEveryWholePacket() throws Exception {
        for (int length = 0; length < whole.length; length++) {
            Files.write(ring, Arrays.copyOf(whole, length));
            int packets = length / packetBytes;
            Damage cut = new Damage(ring, (long) packets * packetBytes, "the packet is cut off by the end of the file");

            Decoded decoded = Decoded.read(root);

            assertThat(decoded.events()).hasSize(2 * packets);
            assertThat(decoded.damage()).isEqualTo(length % packetBytes == 0 ? List.of() : List.of(cut));
        }
    }

    @Test
    void aTailOfZerosIsNamedOnce() throws Exception {
        trace.append("ring", new byte[100_000]);

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.events()).hasSize(6);
        assertThat(decoded.damage()).containsExactly(new Damage(ring, whole.length, "no packet starts here"));
    }

    @Test
    void noChangedByteOfOnePacketCostsAnother() throws Exception {
        for (int offset = packetBytes; offset < 2 * packetBytes; offset++) {
            byte[] changed = whole.clone();
            changed[offset] ^= (byte) 0xFF;
            Files.write(ring, changed);

            assertThat(Decoded.read(root).times())
                    .as("offset %d", offset)
                    .startsWith(1L, 2L)
                    .endsWith(5L, 6L);
        }
    }

    @Test
    void anUndeclaredEventEndsOnlyItsPacket() throws Exception {
        int offset = packetBytes + PacketHeaders.EVENT_HEADER_BYTES;
        whole[offset] = 99;
        Files.write(ring, whole);

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.times()).containsExactly(1L, 2L, 5L, 6L);
        assertThat(decoded.damage())
                .containsExactly(
                        new Damage(ring, offset, "the event id 99 is not declared; the rest of the packet is skipped"));
    }

    @Test
    void aStreamOfAnotherTraceIsNotMisread() throws Exception {
        Path stray = trace.append("stray", new TestTrace(root.resolve("other"), "t %f").packetAt(9));

        assertThat(Decoded.read(root).damage())
                .containsExactly(new Damage(stray, 0, "the packet has the uuid of another trace"));
    }

    @Test
    void unreadableMetadataCostsOnlyItsOwnTrace() throws Exception {
        Path bad = Files.writeString(root.resolve("metadata"), "not a trace");

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.events()).hasSize(6);
        assertThat(decoded.damage()).extracting(Damage::file).containsExactly(bad);
    }

    @Test
    void zerosInPlaceOfAPacketsEndGiveNoFalseEvent(@TempDir Path directory) throws Exception {
        TestTrace trace = new TestTrace(directory, "v %ld");
        long[] times = LongStream.range(0, 8).map(i -> (1L << 32) - 4 + i).toArray();
        byte[] packet = trace.packetAt(times);
        for (int cut = PacketHeaders.EVENT_HEADER_BYTES; cut < packet.length - 18; cut++) {
            Files.write(directory.resolve("ring-0"), Arrays.copyOf(Arrays.copyOf(packet, cut), packet.length));

            Decoded decoded = Decoded.read(directory);

            assertThat(decoded.damage()).hasSize(1);
            assertThat(decoded.events())
                    .allMatch(event -> event.threadId() == 1 && event.fields().equals("v " + event.timeNs()));
        }
    }

    @Test
    void namesAGapInThePacketsUnlessALossAccountsForIt(@TempDir Path directory) throws Exception {
        TestTrace trace = new TestTrace(directory, "v %ld");
        trace.append("ring-0", trace.numberedPacketAt(5, 1), trace.numberedPacketAt(8, 2));

        assertThat(Decoded.read(directory).damage())
                .map(Damage::problem)
                .containsExactly("2 packets are missing before this one");

        trace.lossTotal(LossCause.NOT_WRITTEN, 1, 0);
        assertThat(Decoded.read(directory).damage()).isEmpty();
    }

    @Test
    void metadataThatIsCutOffOrEndsInZerosStillGivesItsWholeDeclarations(@TempDir Path directory) throws Exception {
        TestTrace trace = new TestTrace(directory, "v %ld", "later %s");
        trace.append("ring-0", trace.packetAt(1, 2));
        String whole = Files.readString(directory.resolve("metadata"));
        for (int cut = whole.lastIndexOf("event{") + 1; cut < whole.lastIndexOf(';'); cut++) {
            Files.writeString(directory.resolve("metadata"), whole.substring(0, cut) + "\0".repeat(cut % 2 * 100));

            Decoded decoded = Decoded.read(directory);

            assertThat(decoded.times()).containsExactly(1L, 2L);
            assertThat(decoded.damage()).singleElement().asString().contains("offset " + cut);
        }
    }
}
