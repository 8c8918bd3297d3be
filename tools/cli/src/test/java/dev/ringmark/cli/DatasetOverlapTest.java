package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanPart;
import dev.ringmark.format.SpanResult;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.os.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A dataset has one row for each event and span, whichever exports brought it. */
class DatasetOverlapTest {
    private static final UUID RECORDING = new UUID(1, 2);
    private static final EventType TYPE =
            new EventType(0, "work", "n %ld", MarkerFormat.parse("n %ld").fields());
    private static final EventType ROUTED = new EventType(
                    EventType.idOf(1),
                    "request",
                    "n %ld",
                    TYPE.fields(),
                    TYPE.level(),
                    "",
                    SpanResult.of("route %s", MarkerFormat.parse("route %s").fields(), TYPE.fields()))
            .withOperation(List.of("n", "route"));
    private static final String SPANS = "n, tid, time_ns, duration_ns, failure";

    @TempDir
    Path traces;

    @TempDir
    Path dataset;

    @Test
    void aSpanAcrossExportsIsOneRowAlsoWhileItsChunkGrows() throws IOException {
        begin("chunk-1", 10, 1);
        begin("chunk-1", 11, 2);
        export();
        assertThat(query(SPANS)).containsExactly("1,7,10,,", "2,7,11,,");

        instant("chunk-1", 12);
        end("chunk-2", 20, 1, 11);
        begin("chunk-2", 21, 3);
        export();
        assertThat(query(SPANS)).containsExactly("1,7,9,11,late", "2,7,11,,", "3,7,21,,", "12,7,12,,");

        PrivateFiles.deleteTree(traces.resolve("shop/chunk-1"));
        end("chunk-2", 22, 3, 1);
        export();
        end("chunk-3", 30, 2, 19);
        export();

        assertThat(query(SPANS)).containsExactly("1,7,9,11,late", "2,7,11,19,late", "3,7,21,1,late", "12,7,12,,");
    }

    @Test
    void anOperationIsJoinedOnceWhicheverEventComesFirstOrAgain() throws IOException {
        beginRouted("chunk-1", 10, 1);
        endRouted("chunk-3", 30, 2);
        export();
        assertThat(query("operation")).containsExactly("/a", "n=1");

        beginRouted("chunk-2", 20, 2);
        endRouted("chunk-2", 21, 1);
        export();
        assertThat(query("operation")).containsExactly("n=1 /a", "n=2 /a");

        beginRouted("chunk-1", 11, 3);
        endRouted("chunk-3", 31, 3);
        export();
        assertThat(query("operation")).containsExactly("n=1 /a", "n=2 /a", "n=3 /a");
    }

    @Test
    void aBeginningMayComeLastAndOnTheNextDay() throws IOException {
        long dayNs = 86_400_000_000_000L;
        end("chunk-2", dayNs + 20, 1, 21);
        export();
        begin("chunk-1", dayNs, 1);
        export();

        assertThat(query("n, tid, duration_ns, date")).containsExactly("1,7,21,1970-01-01");
    }

    @Test
    void aBatchOfTheFirstReleaseGivesUpItsHalfAndKeepsItsEvents() throws IOException {
        begin("snapshot-1", 10, 1);
        export();
        Path manifest = dataset.resolve("_ringmark/batch-1");
        Path file = parquetFiles().get(0);
        Files.move(file, file.resolveSibling("batch-1-0.parquet"));
        Files.write(
                manifest,
                Files.readAllLines(manifest).stream()
                        .filter(line -> line.startsWith("chunk.") || line.startsWith("file."))
                        .map(line -> line.replace("spans-", ""))
                        .toList());
        Files.delete(dataset.resolve("_ringmark/coverage-1"));
        export();

        PrivateFiles.deleteTree(traces.resolve("shop/snapshot-1"));
        begin("snapshot-2", 10, 1);
        end("snapshot-2", 20, 1, 10);
        export();

        assertThat(query(SPANS)).containsExactly("1,7,10,10,late");
    }

    @Test
    void theNextExportFinishesTheRewritesOfAKilledOne() throws IOException {
        begin("chunk-1", 10, 1);
        Files.createFile(traces.resolve("shop/summary.txt"));
        export();
        Path half = parquetFiles().get(0);
        byte[] before = Files.readAllBytes(half);
        end("chunk-2", 20, 1, 10);
        export();
        Files.write(half, before);
        Path rewrite = dataset.resolve("_ringmark/rewrites-2").resolve(dataset.relativize(half));
        Files.createDirectories(rewrite.getParent());
        Files.createFile(rewrite);

        export();

        assertThat(query(SPANS)).containsExactly("1,7,10,10,late");
    }

    @Test
    void aSnapshotAddsWhatTheDeletedOneBeforeLacked() throws IOException {
        instant("snapshot-1", 2, 3, 4);
        overwritten("snapshot-1", 2, 1);
        export();
        PrivateFiles.deleteTree(traces.resolve("shop/snapshot-1"));
        instant("snapshot-2", 4, 5);
        overwritten("snapshot-2", 4, 3);
        export();
        instant("snapshot-3", 8, 9);
        overwritten("snapshot-3", 8, 7);
        export();

        assertThat(query("n")).containsExactly("2", "3", "4", "5", "8", "9");
        assertThat(rows("SELECT events FROM '" + dataset + "/losses/**/*.parquet' ORDER BY time_ns"))
                .containsExactly("1", "2");
    }

    @Test
    void aCutAddsNothingWhetherItComesBeforeOrAfterItsSource() throws IOException {
        instant("chunk-1", 1, 2, 3, 4);
        Path source = traces.resolve("shop");
        run("export", source, "--format=ctf", "--filter", "n == 1 || n == 3", "-o", traces.resolve("early"));
        run("export", traces.resolve("early"), "--format=parquet", "-o", dataset);
        assertThat(query("n")).containsExactly("1", "3");
        export();
        run("export", source, "--format=ctf", "--filter", "n > 2", "-o", traces.resolve("late"));
        PrivateFiles.deleteTree(source);
        export();

        assertThat(query("n")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void anOpenChunkAndItsCopyShareTheirEventsAsEitherGrows() throws IOException {
        instant("chunk-1", 1);
        export();
        instant("../z-copy/chunk-1", 1, 2);
        run("export", traces.resolve("z-copy"), traces.resolve("shop"), "--format=parquet", "-o", dataset);
        instant("chunk-1", 2, 3);
        export();
        assertThat(query("n")).containsExactly("1", "2", "3");

        PrivateFiles.deleteTree(traces.resolve("z-copy"));
        instant("chunk-1", 4);
        export();
        assertThat(query("n")).containsExactly("1", "2", "3", "4");
    }

    /** Each has its time as its value. */
    private void instant(String trace, long... timesNs) throws IOException {
        for (long timeNs : timesNs) {
            append(trace, timeNs, event(TYPE.id(), timeNs, 7).putLong(timeNs));
        }
    }

    private void begin(String trace, long timeNs, long span) throws IOException {
        append(
                trace,
                timeNs,
                event(SpanPart.BEGIN.eventId(TYPE), timeNs, 7).putLong(span).putLong(span));
    }

    /** On another thread, and with a failure. */
    private void end(String trace, long timeNs, long span, long durationNs) throws IOException {
        ByteBuffer event =
                event(SpanPart.END.eventId(TYPE), timeNs, 8).putLong(span).putLong(durationNs);
        append(trace, timeNs, event.putShort((short) 4).put("late".getBytes(UTF_8)));
    }

    private void beginRouted(String trace, long timeNs, long span) throws IOException {
        append(
                trace,
                timeNs,
                event(SpanPart.BEGIN.eventId(ROUTED), timeNs, 7).putLong(span).putLong(span));
    }

    private void endRouted(String trace, long timeNs, long span) throws IOException {
        ByteBuffer event =
                event(SpanPart.END.eventId(ROUTED), timeNs, 7).putLong(span).putLong(5);
        append(trace, timeNs, event.putShort((short) 0).putShort((short) 2).put("/a".getBytes(UTF_8)));
    }

    private static ByteBuffer event(int id, long timeNs, int thread) {
        return ByteBuffer.allocate(64)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort((short) id)
                .putInt((int) timeNs)
                .putInt(thread);
    }

    private void append(String trace, long timeNs, ByteBuffer event) throws IOException {
        Path directory =
                Files.createDirectories(traces.resolve("shop").resolve(trace).normalize());
        TraceMetadata metadata =
                new TraceMetadata(idOf(trace), RECORDING, new TraceOrigin("i", "shop", "", "büro 1", 42, RECORDING, 0));
        metadata.declare(RecordedType.plain(TYPE));
        metadata.declareSpans(RecordedType.plain(TYPE));
        metadata.declare(RecordedType.plain(ROUTED));
        metadata.declareSpans(RecordedType.plain(ROUTED));
        Files.writeString(directory.resolve("metadata"), metadata.text());
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + event.position());
        new PacketHeaders(idOf(trace)).putEventHeader(packet, 0, new Place(0, timeNs, timeNs), -1, event.position());
        Files.write(
                directory.resolve("ring-000"),
                packet.put(event.flip()).array(),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    private void overwritten(String trace, long untilNs, long events) throws IOException {
        ByteBuffer packets = ByteBuffer.allocate(2 * PacketHeaders.LOSS_PACKET_BYTES);
        new PacketHeaders(idOf(trace)).putLossPacket(packets, LossCause.OVERWRITTEN, new Place(0, 0, 0), 0);
        new PacketHeaders(idOf(trace)).putLossPacket(packets, LossCause.OVERWRITTEN, new Place(1, 1, untilNs), events);
        Files.write(traces.resolve("shop").resolve(trace).resolve("lost-overwritten"), packets.array());
    }

    private static UUID idOf(String trace) {
        return trace.contains("chunk") ? RECORDING : UUID.nameUUIDFromBytes(trace.getBytes(UTF_8));
    }

    private void export() {
        run("export", traces, "--format=parquet", "-o", dataset);
    }

    private List<Path> parquetFiles() throws IOException {
        try (Stream<Path> all = Files.walk(dataset.resolve("events"))) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private List<String> query(String columns) {
        return rows("SELECT " + columns + " FROM '" + dataset + "/events/**/*.parquet' ORDER BY ALL");
    }

    private List<String> rows(String query) {
        return run("sql", traces, "--format=csv", query)
                .replace("\"", "")
                .lines()
                .skip(1)
                .toList();
    }

    private static String run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                Terminal.of(out, err), Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        assertThat(status).as(err.toString(UTF_8)).isZero();
        return out.toString(UTF_8);
    }
}
