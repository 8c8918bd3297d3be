package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.StoredTraces;
import dev.ringmark.format.LossCause;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChunksTest {
    @TempDir
    Path root;

    @Test
    void lossesAndSkipsAreRightAloneTogetherAndWithoutTheOldest() throws Exception {
        long[] totals = {0, 5, 5, 12};
        for (int number = 1; number < totals.length; number++) {
            TestTrace chunk = TestTrace.chunk(root, number, "t %d");
            for (LossCause cause : List.of(LossCause.OVERWRITTEN, LossCause.SAMPLED_OUT)) {
                chunk.lossTotal(cause, 10L * number, totals[number - 1]);
                chunk.lossTotal(cause, 10L * number + 5, totals[number]);
            }
        }
        List<Loss> first =
                List.of(new Loss(5, 0, "overwritten", 10, 15, false), new Loss(5, 0, "sampled_out", 10, 15, true));
        List<Loss> last =
                List.of(new Loss(7, 0, "overwritten", 30, 35, false), new Loss(7, 0, "sampled_out", 30, 35, true));

        assertThat(Decoded.read(root).losses())
                .isEqualTo(Stream.concat(first.stream(), last.stream()).toList());
        assertThat(Decoded.read(root.resolve("chunk-000002")).losses()).isEmpty();
        assertThat(Decoded.read(root.resolve("chunk-000003")).losses()).isEqualTo(last);
        TestTrace.delete(root.resolve("chunk-000001"));
        assertThat(Decoded.read(root).losses()).isEqualTo(last);
    }

    @Test
    void thousandsOfChunksShareTheirMetadataAndAreOpenedInTurn() throws Exception {
        int chunks = 2000;
        for (int number = 1; number <= chunks; number++) {
            TestTrace chunk = TestTrace.chunk(root, number, "t %d");
            chunk.append("ring-0", chunk.packetAt(4L * number, 4L * number + 6));
            chunk.append("ring-1", chunk.packetAt(4L * number + 1));
        }
        DecodingContext decoding = new DecodingContext(
                damage -> {
                    throw new AssertionError(damage.message());
                },
                FileMapper.NONE);
        List<Long> times = new ArrayList<>();
        try (EventCursor cursor = new EventCursor(decoding, StoredTraces.find(List.of(root), decoding))) {
            while (cursor.next()) {
                times.add(cursor.timeNs());
                assertThat(decoding.heap.size()).isLessThanOrEqualTo(3);
            }
        }

        assertThat(times).hasSize(3 * chunks).isSorted();
        assertThat(decoding.layouts.parsedBytes()).isEqualTo(Files.size(root.resolve("chunk-000001/metadata")));
    }

    @Test
    void snapshotsWithMoreMetadataThanIsKeptAreAllRead() throws Exception {
        for (int number = 1; number <= 8; number++) {
            TestTrace snapshot = new TestTrace(root.resolve("snapshot-" + number), "t %d");
            snapshot.editMetadata("env {", " ".repeat(1 << 20) + "env {");
            snapshot.append("ring", snapshot.packetAt(number));
        }

        assertThat(Decoded.read(root).times()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
    }

    @Test
    void aChunkThatIsDeletedMeanwhileIsNamedOnceAndCostsNoOther() throws Exception {
        for (int number = 1; number <= 3; number++) {
            TestTrace chunk = TestTrace.chunk(root, number, "t %d");
            chunk.append("ring-0", chunk.packetAt(10L * number));
            chunk.append("ring-1", chunk.packetAt(10L * number + 1));
        }
        List<Damage> damage = new ArrayList<>();
        try (EventCursor cursor = EventCursor.open(List.of(root), damage::add)) {
            assertThat(cursor.next()).isTrue();
            TestTrace.delete(root.resolve("chunk-000001"));
            TestTrace.delete(root.resolve("chunk-000002"));

            assertThat(Decoded.drain(cursor, damage).times()).containsExactly(11L, 30L, 31L);
        }
        assertThat(damage).extracting(Damage::file).containsExactly(root.resolve("chunk-000002"));
    }

    @Test
    void aDotDirectoryIsPassedOverUnlessItIsNamed() throws Exception {
        TestTrace draft = new TestTrace(root.resolve(".chunk-000002"), "t %d");
        draft.append("ring", draft.packetAt(2));
        TestTrace chunk = TestTrace.chunk(root, 1, "t %d");
        chunk.append("ring", chunk.packetAt(1));

        assertThat(Decoded.read(root).times()).containsExactly(1L);
        assertThat(Decoded.read(draft.directory).times()).containsExactly(2L);
    }
}
