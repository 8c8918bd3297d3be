package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.cli.read.ReportFile;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.format.EventType;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportCommandTest {
    private static final String ONE_EVENT = "<dt>Events</dt><dd>1</dd>";

    private record Result(int status, String out, String err) {}

    @TempDir
    Path root;

    private Path trace;
    private Path page;

    @BeforeEach
    void writeOneEventOfRequest7() throws IOException {
        trace = Files.createDirectory(root.resolve("trace"));
        page = root.resolve("page.html");
        UUID id = new UUID(1, 2);
        TraceMetadata metadata = new TraceMetadata(id, new TraceOrigin("i", "shop", "", "host", 42, id, 0));
        metadata.declare(
                new RecordedType(new EventType(0, "tick", "", List.of()), true, false, RecordedType.NO_THRESHOLD));
        Files.writeString(trace.resolve("metadata"), metadata.text());
        ByteBuffer packet = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + 26);
        new PacketHeaders(id).putEventHeader(packet, 0, new Place(0, 1, 1), -1, 26);
        packet.putShort((short) 0).putInt(1).putInt(1).putLong(0).putLong(7);
        Files.write(trace.resolve("ring-000"), packet.array());
    }

    @Test
    void replacesAnEarlierPageAndPrintsThePath() throws IOException {
        Files.writeString(page, "earlier");

        assertThat(report(trace, "-o", page)).isEqualTo(new Result(0, page + "\n", ""));
        assertThat(page).content(UTF_8).contains(ONE_EVENT).doesNotContain("class=\"notice\"");
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("trace", "page.html");
    }

    @Test
    void aDashIsStandardOutput() {
        assertThat(report(trace, "-o", "-").out()).startsWith("<!doctype html>").endsWith("</html>\n");
    }

    @Test
    void aDirectoryGetsANewFileAndATraceOneBesideIt() {
        assertThat(report(trace, "-o", root).out()).isEqualTo(root.resolve("ringmark-report.html") + "\n");
        assertThat(report(trace, "-o", trace).out()).isEqualTo(root.resolve("ringmark-report-2.html") + "\n");
    }

    @Test
    void aDamagedTraceGivesAPageThatSaysSo() throws IOException {
        Path ring = Files.write(trace.resolve("ring-000"), new byte[5], APPEND);

        Result result = report(trace, "-o", page);

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains(ring + " at offset 102");
        assertThat(page).content(UTF_8).contains(ONE_EVENT, "Damaged trace.", ring + " at offset 102");
    }

    @Test
    void thePageSaysWhatWasSelected() {
        assertThat(report(
                                trace,
                                "--trace-id",
                                "0000000000000007",
                                "--from",
                                "1970-01-01T00:00:00.000000001Z",
                                "-o",
                                page)
                        .status())
                .isZero();
        assertThat(page)
                .content(UTF_8)
                .contains(ONE_EVENT, "match --trace-id 0000000000000007 --from 1970-01-01T00:00:00.000000001Z are");
    }

    @ParameterizedTest
    @CsvSource({
        "notes.txt, is not an HTML file",
        "trace/page.html, for a stream",
        "notes.txt/page.html, not a directory"
    })
    void aMistakenOutputDestroysNothing(String output, String problem) throws IOException {
        Path notes = Files.writeString(root.resolve("notes.txt"), "mine");

        Result result = report(trace, "-o", root.resolve(output));

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains(output, problem);
        assertThat(notes).hasContent("mine");
        assertThat(trace.toFile().list()).hasSize(2);
    }

    @Test
    void aFailedRunLeavesTheEarlierPage() throws IOException {
        Files.writeString(page, "earlier");

        assertThat(report(root.resolve("missing"), "-o", page).status()).isEqualTo(1);
        assertThatThrownBy(() -> ReportFile.write(page, out -> {
                    out.write('<');
                    throw new IOException("No space left on device");
                }))
                .hasMessageContainingAll(page.toString(), "No space left");
        assertThat(page).hasContent("earlier");
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("trace", "page.html");
    }

    @ParameterizedTest
    @CsvSource({
        "--format collapsed, 1, record with --jvm cpu",
        "--format collapsed --samples alloc, 1, record with --jvm alloc",
        "--format collapsed --slowest 1, 2, such as 1%",
        "--format collapsed --slowest 1% --typical, 2, --slowest or --typical",
        "--format chrome --operation GET, 2, need --format collapsed"
    })
    void aFlameGraphThatCannotBeExportedSaysWhyAndLeavesNoFile(String options, int status, String problem) {
        Result result = run(
                "export",
                Stream.concat(Stream.of(trace, "-o", page), Stream.of(options.split(" ")))
                        .toArray());

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).hasLineCount(1).contains(problem);
        assertThat(page).doesNotExist();
    }

    private static Result report(Object... arguments) {
        return run("report", arguments);
    }

    private static Result run(String command, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] words = Stream.concat(Stream.of(command), Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new);
        return new Result(Main.run(Terminal.of(out, err), words), out.toString(UTF_8), err.toString(UTF_8));
    }
}
