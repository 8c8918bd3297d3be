package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.ring.WhenFull;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.LiveInstance;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The consumer has a mapping of its own, as in another process. Offsets are those of shared-memory.md. */
class TraceWriterTest {
    private static final int PACKET_BYTES = 8192;

    private final List<String> problems = new ArrayList<>();

    @TempDir
    Path temp;

    private RunDirectory run;
    private LiveInstance instance;
    private RecordingFiles service;
    private Catalog catalog;
    private RingSet rings;

    @BeforeEach
    void startService() throws IOException {
        run = RunDirectory.open(temp.resolve("run"));
        instance = run.createInstance(InstanceInfo.ofThisProcess("one", ""));
        TraceOrigin origin = new TraceOrigin("one", "../sh op", "", "host", 42, UUID.randomUUID(), 0);
        service = instance.createRecording(
                "test",
                new RecordingInfo(
                        UUID.randomUUID(),
                        origin,
                        "test",
                        Drainer.COMMAND,
                        temp.resolve("out"),
                        "",
                        RecordingOptions.DEFAULTS),
                RingPlan.forSize(RingPlan.MIN_BYTES),
                0);
        rings = new RingSet(service.rings(), RingChoice.PER_CORE, WhenFull.DISCARD, new SystemClock());
        catalog = service.catalog();
        declare(0, "first", "");
    }

    @AfterEach
    void stopService() throws IOException {
        service.remove();
        assertThat(instance.closeIfDrained()).isTrue();
    }

    @Test
    void declaresALateTypeNoLaterThanItsFirstPacket() throws IOException {
        TraceWriter writer = consumer();
        commitPacket();
        writer.drain();
        declare(EventType.idOf(1), "läte\\", "line\none #n2u%x %s %b #4f%f");
        commitPacket();
        writer.drain();

        assertThat(chunk(writer).resolve("metadata"))
                .content(StandardCharsets.UTF_8)
                .contains(
                        "name=\"läte\\\\\";",
                        "\"line\\012one #n2u%x",
                        "size=16;align=8;signed=false;base=16;byte_order=be;");
        assertThat(writer.finish().types().declared())
                .extracting(EventType::name)
                .containsExactly("first", "läte\\");
    }

    @Test
    void theServicesNameCannotLeadOutOfTheOutput() throws IOException {
        Path directory = consumer().finish().directory();

        assertThat(directory).hasParent(temp.resolve("out"));
        assertThat(directory.getFileName().toString()).matches("___sh_op-19700101-000000-42-\\p{XDigit}{8}");
    }

    @Test
    void packetsWaitInTheRingWhileTheyCannotBeWritten() throws IOException {
        TraceWriter writer = consumer();
        Path obstacle = Files.createDirectory(chunk(writer).resolve("ring-000"));
        commitPacket();
        assertThat(writer.drain()).isZero();
        Files.delete(obstacle);
        Summary summary = writer.finish();

        assertThat(problems).singleElement().asString().contains("cannot write the trace", "ring-000");
        assertThat(summary.events()).isOne();
        assertThat(summary.lost()).isZero();
        assertThat(summary.intact()).isTrue();
    }

    @Test
    void whatStillCannotBeWrittenAtTheEndIsCounted() throws IOException {
        TraceWriter writer = consumer();
        Files.createDirectory(chunk(writer).resolve("ring-000"));
        commitPacket();
        write();
        Summary summary = writer.finish();

        assertThat(summary.describe()).startsWith("0 events, 2 lost (2 not_written), ");
        assertThat(summary.intact()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 4096, wrong length",
        "8, 1099513724927, claims 1 events in 1048527 bytes",
        "8, 1099512676401, claims 1 events in 1 bytes",
        "16, 0, runs from 0",
        "24, 1, to 1 ns",
        "24, 9223372036854775807, to 9223372036854775807 ns"
    })
    void aDamagedPacketIsReportedAndKeptOutOfTheTrace(int offset, long value, String message) throws IOException {
        TraceWriter writer = consumer();
        commitPacket();
        writer.drain();
        commitPacket();
        overwrite(RingFile.HEADER_BYTES + PACKET_BYTES + offset, value);
        writer.drain();
        Summary summary = writer.finish();

        assertThat(problems).singleElement().asString().contains("ring 0", "is damaged", message);
        assertThat(summary.events()).isOne();
        assertThat(summary.missing().get(LossCause.NOT_WRITTEN)).isOne();
        assertThat(summary.intact()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, magic number",
        "4, 3, it has shared-memory layout 3 and this Ringmark has layout 1",
        "16, 3, the ring file is damaged",
        "16, 281474976710658, 'has 78592 bytes, not 144896'"
    })
    void aRingFileWithAWrongHeaderIsRefused(int offset, long value, String message) throws IOException {
        overwrite(offset, value);

        assertThatIOException().isThrownBy(this::consumer).withMessageContaining(message);
    }

    @Test
    void whatAnEarlierConsumerCountedAsLostIsNotWrittenToo() throws IOException {
        commitPacket();
        write();
        service.rings().losses().set(LossCause.NOT_WRITTEN, 2, 0);

        assertThat(consumer().finish().describe()).startsWith("0 events, 2 lost (2 not_written), ");
    }

    @ParameterizedTest
    @CsvSource({
        "rm metadata, 3",
        "echo >metadata, 3",
        "rm ring-000, 2",
        "echo >ring-000, 2",
        "cp ring-000 x; echo >>x; mv x ring-000, 2",
        "rm -r $PWD, 2"
    })
    void whateverHappensToTheOpenChunkIsToldAndTheTraceGoesOn(String change, int kept) throws Exception {
        TraceWriter writer = consumer();
        commitPacket();
        writer.drain();

        assertThat(new ProcessBuilder("sh", "-c", change)
                        .directory(chunk(writer).toFile())
                        .start()
                        .waitFor())
                .isZero();
        commitPacket();
        writer.drain();
        write();
        Summary summary = writer.finish();

        assertThat(problems)
                .singleElement()
                .asString()
                .contains("deleted, moved or replaced", "goes on in chunk-000002");
        assertThat(summary.events()).isEqualTo(kept);
        assertThat(summary.missing().get(LossCause.DELETED)).isEqualTo(3 - kept);
        assertThat(writer.directory().resolve("chunk-000002/ring-000")).isNotEmptyFile();
        if (Files.exists(chunk(writer))) {
            assertThat(chunk(writer).resolve("metadata")).content().contains("first");
        }
    }

    @Test
    void anOutputInsideATraceIsRefused() throws IOException {
        TraceWriter writer = consumer();
        writer.finish();

        assertThatIOException()
                .isThrownBy(() -> OutputDirectory.prepare(chunk(writer).resolve("below")))
                .withMessageContaining("is itself a trace");
        assertThat(chunk(writer).resolve("below")).doesNotExist();
    }

    private TraceWriter consumer() throws IOException {
        return TraceWriter.open(
                run.instances().get(0).recording("test").open(), temp.resolve("out"), null, problems::add);
    }

    private static Path chunk(TraceWriter writer) {
        return writer.directory().resolve("chunk-000001");
    }

    private void declare(int id, String name, String format) throws IOException {
        catalog.append(List.of(RecordedType.plain(
                new EventType(id, name, format, MarkerFormat.parse(format).fields()))));
    }

    private void write() {
        RingWriter ring = rings.claim(0, 0);
        ring.publish(ring.fieldsOffset());
    }

    private void commitPacket() {
        write();
        rings.flush();
        rings.flush();
    }

    private void overwrite(int offset, long value) throws IOException {
        try (FileChannel file = FileChannel.open(service.path().resolve("rings"), StandardOpenOption.WRITE)) {
            file.write(
                    ByteBuffer.allocate(Long.BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(0, value),
                    offset);
        }
    }
}
