package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingReader;
import dev.ringmark.ring.StreamLink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One writer, whose bursts pass through eight rings of 64 KiB. */
class StreamAssignmentTest {
    private static final RecordingOptions EIGHT_RINGS = RecordingOptions.DEFAULTS.with(OptionKey.BUFFER_SIZE, "512k");
    private static final int EVENTS_IN_A_RING = 3000;
    private static final int TRAILER_BYTES = 768;
    private static final int HEAD_OFFSET = 384;
    private static final int ALLOWS_LINKS_OFFSET = 76;

    @TempDir
    Path temp;

    private long written;

    @Test
    void burstsThroughAllTheRingsContinueFewStreams() throws IOException {
        TestService service = new TestService(temp, EIGHT_RINGS.with(OptionKey.ROTATE_SIZE, "100k"));
        TraceWriter writer = writer(service);
        for (int burst = 0; burst < 5; burst++) {
            write(service, 7 * EVENTS_IN_A_RING);
            drain(service, writer);
        }

        assertThat(service.files.rings().ringsUsed()).isGreaterThan(6);
        // An open packet that is committed late needs another.
        assertThat(assertWhole(service, writer.finish())).hasSizeLessThan(5);
    }

    @Test
    void aServiceOfTheFirstReleaseKeepsAStreamForEachRing() throws IOException {
        TestService service = new TestService(temp, EIGHT_RINGS);
        putInRings(service, ALLOWS_LINKS_OFFSET, ByteBuffer.allocate(Integer.BYTES));
        write(service, 7 * EVENTS_IN_A_RING);

        assertThat(assertWhole(service, writer(service).finish()))
                .hasSize(service.files.rings().ringsUsed());
    }

    /** Each consumer is killed before it has freed its one batch, or in the middle of a swap, or while idle. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void successiveConsumersWriteEachPacketOnce(int seed) throws IOException {
        Random random = new Random(seed);
        TestService service = new TestService(temp, EIGHT_RINGS.with(OptionKey.ROTATE_SIZE, "300k"));
        for (int round = 0; round < 25; round++) {
            write(service, 1 + random.nextInt(4 * EVENTS_IN_A_RING));
            TraceWriter consumer = writer(service);
            drain(service, consumer);
            consumer.suspend();
            switch (random.nextInt(3)) {
                case 0 -> killBeforeFreeing(service);
                case 1 -> killInASwap(service);
                default -> {}
            }
        }
        service.die();

        assertWhole(service, Recovery.finish(service.open(), null, problem -> fail(problem)));
    }

    private void killBeforeFreeing(TestService service) throws IOException {
        write(service, 10);
        service.flush();
        byte[] before = Files.readAllBytes(service.files.path().resolve("rings"));
        TraceWriter consumer = writer(service);
        consumer.suspend();
        for (int ring = 0; ring < service.files.rings().ringsUsed(); ring++) {
            int head = RingFile.HEADER_BYTES
                    + ring * (RingPlan.MIN_BYTES + TRAILER_BYTES)
                    + RingPlan.MIN_BYTES
                    + HEAD_OFFSET;
            putInRings(service, head, ByteBuffer.wrap(before, head, Long.BYTES));
        }
    }

    /** Gives the last stream to the first stream's ring, as the first step of a swap does. */
    private static void killInASwap(TestService service) {
        RingFile rings = service.files.rings();
        int last = rings.ringsUsed() - 1;
        StreamLink lower = StreamLink.of(rings, 0);
        StreamLink higher = StreamLink.of(rings, last);
        long next = new RingReader(rings, higher.ring()).oldestSequence() + higher.sequenceOffset();
        new StreamLink(lower.ring(), next - new RingReader(rings, lower.ring()).oldestSequence()).publish(rings, last);
    }

    private void write(TestService service, int events) {
        service.write(written, events);
        written += events;
    }

    private static void drain(TestService service, TraceWriter writer) {
        for (int idle = 0; idle < 3; ) {
            idle = writer.drain() == 0 ? idle + 1 : 0;
            service.flush();
        }
    }

    /** Every event is there once, and each stream's numbers and times go on from chunk to chunk. Returns their ends. */
    private Map<String, PacketHeaders.Place> assertWhole(TestService service, Summary summary) throws IOException {
        assertThat(TestService.numbersIn(service.output))
                .isEqualTo(LongStream.range(0, written).boxed().toList());
        assertThat(summary.events()).isEqualTo(written);
        Map<String, PacketHeaders.Place> ends = new HashMap<>();
        for (CtfDirectory chunk : CtfDirectory.listIn(summary.directory())) {
            for (Path stream : chunk.streams()) {
                ByteBuffer rest = ByteBuffer.wrap(Files.readAllBytes(stream));
                for (;
                        rest.hasRemaining();
                        rest = rest.position((int) PacketHeaders.packetBytes(rest))
                                .slice()) {
                    PacketHeaders.Place place = PacketHeaders.placeOf(rest);
                    PacketHeaders.Place previous = ends.put(CtfDirectory.streamOf(stream), place);
                    assertThat(place.sequence()).isEqualTo(previous == null ? 0 : previous.sequence() + 1);
                    assertThat(place.firstTimeNs())
                            .isGreaterThanOrEqualTo(previous == null ? 0 : previous.lastTimeNs());
                }
            }
        }
        return ends;
    }

    private static void putInRings(TestService service, int offset, ByteBuffer bytes) throws IOException {
        try (FileChannel rings = FileChannel.open(service.files.path().resolve("rings"), StandardOpenOption.WRITE)) {
            rings.write(bytes, offset);
        }
    }

    private static TraceWriter writer(TestService service) throws IOException {
        return TraceWriter.open(service.open(), service.output, null, problem -> fail(problem));
    }
}
