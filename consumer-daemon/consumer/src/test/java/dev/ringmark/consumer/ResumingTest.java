package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leaves rings and trace as a consumer would that was killed at each step of the protocol, and lets the next go on. */
class ResumingTest {
    private static final RecordingOptions ONE_RING = RecordingOptions.DEFAULTS.with(OptionKey.BUFFER_SIZE, "64k");
    private static final int HEAD_OFFSET = RingFile.HEADER_BYTES + RingPlan.MIN_BYTES + 384;
    private static final int PACKET_BYTES = 8192;

    @TempDir
    Path temp;

    /** The second of two batches has two packets, and is in the file up to that byte; -1 for all of it. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 75, 76, 84, 5000, 8400, 9000, -1})
    void killedInAWriteOrBeforeFreeing(int writtenBytes) throws IOException {
        TestService service = new TestService(temp, ONE_RING);
        TraceWriter killed = writer(service);
        service.write(0, 10);
        service.flush();
        killed.drain();
        Path stream = killed.directory().resolve("chunk-000001/ring-000");
        long before = Files.size(stream);
        service.write(10, 1000);
        killed.suspend();
        try (FileChannel file = FileChannel.open(stream, StandardOpenOption.WRITE)) {
            assertThat(file.size() - before).isGreaterThan(9000);
            file.truncate(writtenBytes < 0 ? file.size() : before + writtenBytes);
        }
        try (FileChannel rings = FileChannel.open(service.files.path().resolve("rings"), StandardOpenOption.WRITE)) {
            rings.write(ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(0, PACKET_BYTES), HEAD_OFFSET);
        }
        service.write(1010, 90);

        assertFinishesWith(service, 1100);
    }

    @Test
    void killedAfterWritingTheOpenPacketButBeforeRemovingTheRings() throws IOException {
        TestService service = new TestService(temp, ONE_RING);
        service.write(0, 1000);
        Path saved = Files.createDirectory(temp.resolve("saved"));
        for (String name : List.of("info", "catalog", "rings")) {
            Files.copy(service.files.path().resolve(name), saved.resolve(name));
        }
        writer(service).finish();
        Files.move(saved, service.files.path());

        assertFinishesWith(service, 1000);
    }

    @Test
    void killedInARotationItNeitherLosesNorRepeatsACountOfLosses() throws IOException {
        TestService service = new TestService(temp, ONE_RING.with(OptionKey.ROTATE_SIZE, "64k"));
        service.rings.countLoss(LossCause.BAD_ARGUMENTS);
        TraceWriter killed = writer(service);
        for (int n = 0; n < 20_000; n += 1000) {
            service.write(n, 1000);
            killed.drain();
        }
        killed.suspend();
        List<CtfDirectory> chunks = CtfDirectory.listIn(killed.directory());
        Path draft = Files.createDirectory(killed.directory().resolve(".chunk-00000" + (chunks.size() + 1)));
        Files.writeString(draft.resolve("metadata"), "/* CTF");
        service.rings.countLoss(LossCause.BAD_ARGUMENTS);

        Summary summary = assertFinishesWith(service, 20_000);

        assertThat(chunks).hasSizeGreaterThan(4);
        assertThat(draft).doesNotExist();
        assertThat(summary.lost()).isEqualTo(2);
        Path last =
                CtfDirectory.listIn(summary.directory()).get(chunks.size() - 1).path();
        ByteBuffer losses = ByteBuffer.wrap(Files.readAllBytes(last.resolve("lost-bad_arguments")));
        assertThat(PacketHeaders.countOf(losses))
                .as("the total that the chunk opens with")
                .isOne();
        assertThat(PacketHeaders.baseOf(losses))
                .as("so the chunk counts from 0")
                .isOne();
    }

    private static Summary assertFinishesWith(TestService service, int events) throws IOException {
        service.die();
        Summary summary = Recovery.finish(service.open(), null, problem -> fail(problem));

        assertThat(TestService.numbersIn(service.output))
                .isEqualTo(LongStream.range(0, events).boxed().toList());
        assertThat(summary.events()).isEqualTo(events);
        assertThat(service.files.path()).doesNotExist();
        return summary;
    }

    private static TraceWriter writer(TestService service) throws IOException {
        return TraceWriter.open(service.open(), service.output, null, problem -> fail(problem));
    }
}
