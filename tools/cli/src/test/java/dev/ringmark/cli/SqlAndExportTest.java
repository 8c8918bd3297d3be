package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.format.EventType;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlAndExportTest {
    private record Result(int status, String out, String err) {}

    @TempDir
    Path trace;

    @TempDir
    Path work;

    @BeforeEach
    void writeOneEvent() throws IOException {
        UUID id = new UUID(1, 2);
        TraceMetadata metadata = new TraceMetadata(id, new TraceOrigin("i", "shop", "", "host", 42, id, 0));
        metadata.declare(RecordedType.plain(new EventType(0, "tick", "", List.of())));
        Files.writeString(trace.resolve("metadata"), metadata.text());
        ByteBuffer events = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + 10);
        new PacketHeaders(id).putEventHeader(events, 0, new Place(0, 1, 1), -1, 10);
        Files.write(
                trace.resolve("ring-000"),
                events.putShort((short) 0).putInt(1).putInt(7).array());
    }

    @Test
    void theQueryIsTakenAsTypedBeforeOrAfterTheDirectories() {
        String query = "-- a comment\nSELECT tid // 2 AS \"a//b/\" FROM tick --/";
        Result expected = new Result(0, "{\"a//b/\":3}\n", "");

        assertThat(run("sql", trace, query, "--format", "JSON")).isEqualTo(expected);
        assertThat(run("sql", "--format=json", query, trace)).isEqualTo(expected);
    }

    @Test
    void listsTheTables() {
        assertThat(run("sql", trace, "--tables").out()).containsPattern("\ntick +time +TIMESTAMP_NS\n");
        assertThat(run("sql", trace, "--tables", "--format=csv").out())
                .contains("\n\"tick\",\"tid\",\"BIGINT\",\"\"\n");
    }

    @Test
    void aFailedQueryShowsItsPlaceAndNoControlCharacter() {
        Result result = run("sql", trace, "SELECT \"\033[2J\" FROM tick");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .startsWith("ringmark: Binder Error: ")
                .contains("\nLINE 1: ")
                .doesNotContain("\033");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql .                          | the query is missing
            sql SHOW                       | name a directory
            sql . SELECT 1                 | put the query in quotes
            sql . x --format xml           | 'xml' is not one of text, json, csv
            sql . x --memory 1k            | at least 64M
            export .                       | give --format
            export . -o x.txt              | give --format
            export . --format parquet -o - | cannot go to stdout
            """)
    void wrongUsageIsExplained(String arguments, String cause) {
        Result result = run((Object[]) arguments.split(" "));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(cause, "--help");
    }

    @Test
    void aDamagedTraceGivesAPartialResult() throws IOException {
        Path ring = Files.write(trace.resolve("ring-000"), new byte[5], APPEND);

        Result query = run("sql", trace, "SELECT count(*) AS n FROM tick");
        Result export = run("export", trace, "-o", work.resolve("a.parquet"));

        assertThat(query.out()).isEqualTo("n\n1\n");
        assertThat(work.resolve("a.parquet/events/event=tick/date=1970-01-01/host=host"))
                .isNotEmptyDirectory();
        for (Result result : List.of(query, export)) {
            assertThat(result.status()).isEqualTo(3);
            assertThat(result.err()).startsWith("ringmark: " + ring + " at offset ");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sql|FROM tick", "export|--format=perfetto|-o-"})
    void aClosedPipeEndsQuietly(String words) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(Main.run(Terminal.of(out, err), (words + "|" + trace).split("\\|", -1)))
                    .isZero();
        }
        assertThat(err.toString(UTF_8)).isEmpty();
    }

    @Test
    void aFileIsReplacedOnlyOnRequestAndOnlyByAWholeExport() throws IOException {
        Path file = Files.writeString(work.resolve("a.json.gz"), "mine");

        assertThat(run("export", trace, "-o", file))
                .isEqualTo(new Result(
                        1, "", "ringmark: cannot write " + file + ": it exists; add --force to replace it\n"));
        assertThat(run("export", work.resolve("none"), "-o", file, "--force").status())
                .isEqualTo(1);
        assertThat(file).hasContent("mine");

        assertThat(run("export", trace, "-o", file, "--force").status()).isZero();
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            assertThat(new String(in.readAllBytes(), UTF_8))
                    .contains("\"name\":\"tick\"")
                    .isEqualTo(run("export", trace, "--format", "chrome", "-o", "-")
                            .out());
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(work.toFile().list()).containsExactly("a.json.gz");
    }

    @Test
    void nothingIsWrittenAmongATracesStreams() {
        Result result = run("export", trace, "--format=perfetto", "-o", trace.resolve("ring-000"), "--force");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("a stream of the trace");
        assertThat(run("print", trace).out()).contains(" tick");
    }

    private static Result run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                Terminal.of(out, err), Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
