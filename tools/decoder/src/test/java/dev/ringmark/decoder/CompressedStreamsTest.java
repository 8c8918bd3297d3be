package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.ringmark.format.FrameTrailer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream of 200 frames, each with one packet of 1,000 events whose times count up from 0. */
class CompressedStreamsTest {
    private static final int FRAMES = 200;
    private static final int EVENTS_EACH = 1000;

    @TempDir
    Path root;

    private TestTrace trace;
    private Path file;
    private byte[] compressed;
    private final ByteArrayOutputStream plain = new ByteArrayOutputStream();

    /** Where each frame's trailer ends. */
    private final List<Integer> ends = new ArrayList<>();

    @BeforeEach
    void write() throws IOException {
        trace = TestTrace.chunk(root.resolve("recording"), 1, "v %ld");
        file = trace.directory.resolve("ring-000.zst");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ZstdCompressCtx zstd = new ZstdCompressCtx().setChecksum(true)) {
            for (int i = 0; i < FRAMES; i++) {
                long[] times = timesOf(i, i + 1).stream().mapToLong(t -> t).toArray();
                byte[] packet = trace.numberedPacketAt(i, times);
                byte[] frame = zstd.compress(packet);
                plain.write(packet);
                out.write(frame);
                out.write(new FrameTrailer(out.size(), frame.length, packet.length, plain.size(), i, times[0])
                        .encode()
                        .array());
                ends.add(out.size());
            }
        }
        compressed = out.toByteArray();
        Files.write(file, compressed);
    }

    @Test
    void aDecompressedCopyBesideItDoesNotCount() throws Exception {
        trace.append("ring-000", plain.toByteArray());

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.times()).isEqualTo(timesOf(0, FRAMES));
        assertThat(decoded.damage()).isEmpty();
    }

    @Test
    void everyRangeOfTimeIsFound() throws Exception {
        Random random = new Random(20);
        for (int i = 0; i < 30; i++) {
            long fromNs = random.nextInt(FRAMES * EVENTS_EACH - 2000);
            long toNs = fromNs + random.nextInt(2000);

            Decoded decoded = Decoded.select(new Selection().between(fromNs, toNs), root);

            assertThat(decoded.times())
                    .isEqualTo(LongStream.rangeClosed(fromNs, toNs).boxed().toList());
            assertThat(decoded.damage()).isEmpty();
        }
    }

    @Test
    void aFileThatIsCutOffGivesItsWholeFrames() throws Exception {
        for (int past :
                List.of(1, 500, ends.get(3) - ends.get(2) - FrameTrailer.BYTES, ends.get(3) - ends.get(2) - 1)) {
            Files.write(file, Arrays.copyOf(compressed, ends.get(2) + past));

            Decoded decoded = Decoded.read(root);

            assertThat(decoded.times()).isEqualTo(timesOf(0, 3));
            assertThat(decoded.damage()).singleElement().asString().contains("zstd frame", "cut off");
        }
    }

    /** The later frame is among those that are read ahead. */
    @ParameterizedTest
    @ValueSource(ints = {2, 150})
    void aChangedByteCostsOnlyItsFrameAndIsReported(int frame) throws Exception {
        Random random = new Random(20);
        List<Long> others = new ArrayList<>(timesOf(0, frame));
        others.addAll(timesOf(frame + 1, frame + 3));
        for (int i = 0; i < 60; i += frame == 2 ? 1 : 6) {
            byte[] damaged = Arrays.copyOf(compressed, ends.get(frame + 2));
            int index = i < FrameTrailer.BYTES
                    ? ends.get(frame) - 1 - i
                    : random.nextInt(ends.get(frame - 1) + 20, ends.get(frame));
            damaged[index] ^= 0x55;
            Files.write(file, damaged);

            Decoded decoded = Decoded.read(root);

            assertThat(decoded.times()).as("byte %d", index).isEqualTo(others);
            assertThat(decoded.damage()).first().asString().contains("zstd frame", "is damaged");
        }
    }

    @Test
    void moreBusyStreamsThanCanBeReadAheadAreAllWhole() throws Exception {
        int streams = 20;
        for (int i = 1; i < streams; i++) {
            Files.write(trace.directory.resolve("ring-%03d.zst".formatted(i)), compressed);
        }
        List<Damage> damage = new ArrayList<>();
        long events = 0;
        long misplaced = 0;

        try (EventCursor cursor = EventCursor.open(List.of(root), damage::add)) {
            for (; cursor.next(); events++) {
                misplaced += cursor.timeNs() == events / streams ? 0 : 1;
            }
        }

        assertThat(events).isEqualTo((long) streams * FRAMES * EVENTS_EACH);
        assertThat(misplaced).isZero();
        assertThat(damage).isEmpty();
    }

    @Test
    void aFileThatAnotherProgramCompressedIsNamed() throws Exception {
        Files.write(file, Zstd.compress(plain.toByteArray()));

        assertThat(Decoded.read(root).damage()).singleElement().asString().contains("ring-000.zst", "zstd -d");
    }

    @Test
    void aTrailerCannotClaimMoreThanItsFileCouldHold() throws Exception {
        Files.write(file, new byte[100]);
        trace.append(
                "ring-000.zst",
                new FrameTrailer(100, 100, 1, 1L << 50, 0, 0).encode().array());

        assertThat(Decoded.read(root).damage()).singleElement().asString().contains("no whole frame");
    }

    @Test
    void aFollowerStartsAtThePresentAndGetsEachFrameOnceItIsWhole() throws Exception {
        Files.write(file, Arrays.copyOf(compressed, ends.get(99) + 7));
        List<Damage> damage = new ArrayList<>();
        List<Long> times = new ArrayList<>();
        try (TraceFollower follower = TraceFollower.open(List.of(root), () -> Long.MAX_VALUE / 2, damage::add)) {
            for (int size = ends.get(99) + 7; size < compressed.length; size += 1777) {
                trace.append(
                        "ring-000.zst", Arrays.copyOfRange(compressed, size, Math.min(size + 1777, compressed.length)));
                follower.poll(Long.MAX_VALUE);
                times.addAll(Decoded.drain(follower.cursor(), damage).times());
            }
        }

        assertThat(times).isEqualTo(timesOf(100, FRAMES));
        assertThat(damage).isEmpty();
    }

    private static List<Long> timesOf(int firstFrame, int endFrame) {
        return LongStream.range((long) firstFrame * EVENTS_EACH, (long) endFrame * EVENTS_EACH)
                .boxed()
                .toList();
    }
}
