package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.format.EventType;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.os.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exports to Parquet again and again, while chunks come, grow and go. */
class DatasetExportTest {
    private record Result(int status, String out, String err) {}

    @TempDir
    Path traces;

    @TempDir
    Path dataset;

    @Test
    void eachEventIsThereOnceHoweverOftenItRuns() throws IOException {
        append("a", 1, "n %ld", 1);
        append("a", 2, "n %ld", 2);
        append("b", 1, "n %ld", 3);
        assertThat(export().err()).contains("wrote 3 chunks");
        List<Path> first = files();

        assertThat(export().err()).contains("wrote 0 chunks", "had 3 already");
        assertThat(files()).isEqualTo(first);

        append("a", 2, "n %ld", 4);
        append("a", 3, "n %ld", 5);
        PrivateFiles.deleteTree(traces.resolve("a/chunk-1"));
        Files.move(traces.resolve("b"), traces.resolve("moved"));
        assertThat(export().err()).contains("wrote 2 chunks", "had 1 already");

        assertThat(query("host, n")).containsExactly("a,1", "a,2", "a,4", "a,5", "b,3");
    }

    @Test
    void aColumnKeepsItsTypeWhenALaterReleaseChangesTheField() throws IOException {
        append("a", 1, "n %ld", 7);
        export();
        append("b", 1, "n %f", Double.doubleToLongBits(0.5));
        append("c", 1, "date %ld", 9);
        export();

        assertThat(query("host, n, n_2, field_date, typeof(n)"))
                .containsExactly("a,7,,,BIGINT", "b,,0.5,,BIGINT", "c,,,9,BIGINT");
    }

    @Test
    void anotherSelectionNeedsANewStartWhichLeavesOtherFilesAlone() throws IOException {
        append("a", 1, "n %ld", 1);
        append("a", 1, "n %ld", 2);
        export("--filter", "n > 1");
        Path notes = Files.writeString(dataset.resolve("events/notes.txt"), "mine");

        assertThat(run("export", traces, "--format=parquet", "-o", dataset).err())
                .contains("--filter 'n > 1'", "--force");
        assertThat(run("export", traces, "--format=parquet", "-o", dataset, "--force", "--filter", "n >")
                        .status())
                .isEqualTo(2);
        assertThat(query("n")).containsExactly("2");

        export("--force");
        assertThat(query("n")).containsExactly("1", "2");
        assertThat(notes).hasContent("mine");
        assertThat(run("export", traces, "--format=parquet", "-o", dataset, "--from=+0s")
                        .err())
                .contains("--from and --to cannot add");
    }

    @Test
    void whatAKilledExportLeftIsNotCountedTwice() throws IOException {
        append("a", 1, "n %ld", 1);
        export();
        Files.move(files().get(0), files().get(0).resolveSibling("batch-9-0.parquet"));
        Path manifest = dataset.resolve("_ringmark/batch-1");
        Files.writeString(
                dataset.resolve("_ringmark/pending-9"),
                Files.readString(manifest).replace("batch-1-", "batch-9-"));
        Files.delete(manifest);

        export();

        assertThat(query("n")).containsExactly("1");
    }

    @Test
    void aDirectoryWithOtherFilesIsNeverTaken() throws IOException {
        append("a", 1, "n %ld", 1);
        Files.writeString(dataset.resolve("customers.parquet"), "mine");

        Result result = run("export", traces, "--format=parquet", "-o", dataset, "--force");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("it holds customers.parquet");
        assertThat(dataset.toFile().list()).containsExactly("customers.parquet");
    }

    @Test
    void aHostsNameStaysInsideItsDirectoryWhateverItIs() throws IOException {
        append("x", "../../o'ut/é", 1, "n %ld", 1);
        append("y", "é".repeat(300), 1, "n %ld", 2);
        export();

        assertThat(query("left(host, 17), n")).containsExactly("../../o'ut/é,1", "é".repeat(16) + "-,2");
    }

    private void append(String host, int chunk, String format, long value) throws IOException {
        append(host, host, chunk, format, value);
    }

    private void append(String recording, String host, int chunk, String format, long value) throws IOException {
        Path directory = Files.createDirectories(traces.resolve(recording).resolve("chunk-" + chunk));
        UUID id = UUID.nameUUIDFromBytes(recording.getBytes(UTF_8));
        TraceMetadata metadata = new TraceMetadata(id, new TraceOrigin(recording, "shop", "", host, 42, id, 0));
        metadata.declare(RecordedType.plain(
                new EventType(0, "tick", format, MarkerFormat.parse(format).fields())));
        Files.writeString(directory.resolve("metadata"), metadata.text());
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + 18);
        Path ring = directory.resolve("ring-000");
        long sequence = ring.toFile().length() / packet.capacity();
        int timeNs = 10 * chunk + (int) sequence;
        new PacketHeaders(id).putEventHeader(packet, 0, new Place(sequence, timeNs, timeNs), -1, 18);
        Files.write(
                ring,
                packet.putShort((short) 0)
                        .putInt(timeNs)
                        .putInt(7)
                        .putLong(value)
                        .array(),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    private Result export(String... options) {
        Result result =
                run(Stream.concat(Stream.of("export", traces, "--format=parquet", "-o", dataset), Stream.of(options))
                        .toArray());
        assertThat(result.status()).as(result.err()).isZero();
        return result;
    }

    private List<String> query(String columns) {
        Result result = run(
                "sql",
                traces,
                "--format=csv",
                "SELECT " + columns + " FROM read_parquet('" + dataset
                        + "/events/**/*.parquet', union_by_name = true) ORDER BY ALL");
        assertThat(result.err()).isEmpty();
        return result.out().replace("\"", "").lines().skip(1).toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(dataset.resolve("events"))) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static Result run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                Terminal.of(out, err), Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
