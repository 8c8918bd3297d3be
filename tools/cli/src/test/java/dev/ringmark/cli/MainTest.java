package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.cli.inspect.PsText;
import dev.ringmark.cli.record.RecordingFlags;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.PacketHeaders.Place;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.options.OptionKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class MainTest {
    private record Result(int status, String out, String err) {}

    @TempDir
    Path trace;

    @BeforeEach
    void writeOneEventAndOneLoss() throws IOException {
        UUID id = new UUID(1, 2);
        TraceMetadata metadata = new TraceMetadata(id, new TraceOrigin("i", "büro", "", "host", 42, id, 0));
        metadata.declare(RecordedType.plain(new EventType(0, "tick", "", List.of())));
        Files.writeString(trace.resolve("metadata"), metadata.text());
        PacketHeaders headers = new PacketHeaders(id);
        ByteBuffer events = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES + 10);
        headers.putEventHeader(events, 0, new Place(0, 1, 1), -1, 10);
        Files.write(
                trace.resolve("ring-000"),
                events.putShort((short) 0).putInt(1).putInt(7).array());
        ByteBuffer losses = ByteBuffer.allocate(2 * PacketHeaders.LOSS_PACKET_BYTES);
        headers.putLossPacket(losses, LossCause.RINGS_FULL, new Place(0, 0, 0), 0);
        headers.putLossPacket(losses, LossCause.RINGS_FULL, new Place(1, 0, 2), 5);
        Files.write(trace.resolve("lost-rings_full"), losses.array());
    }

    @Test
    void jsonKeepsLossesOffStdout() {
        Result result = run("print", "--format", "json", trace.toString());

        assertThat(result.status()).isZero();
        assertThat(result.out()).hasLineCount(1).contains("\"name\":\"tick\"");
        assertThat(result.err().lines()).containsExactly("ringmark: 5 events lost (rings_full 5)");
    }

    @Test
    void statsComeInBothFormats() {
        assertThat(run("stats", trace.toString()).out()).startsWith("Events    1\nLost      5");
        assertThat(run("stats", "--format=json", trace.toString()).out()).startsWith("{\"events\":1,\"lost\":5,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"print", "stats"})
    void aDamagedTraceGivesAPartialResult(String command) throws IOException {
        Path ring = Files.write(trace.resolve("ring-000"), new byte[5], APPEND);

        Result result = run(command, trace.toString());

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.out()).contains("tick");
        assertThat(result.err()).hasLineCount(1).startsWith("ringmark: " + ring + " at offset 86: ");
    }

    @ParameterizedTest
    @CsvSource({"missing, does not exist", "empty, no trace in", "metadata, is not a directory"})
    void saysWhyThereIsNothingToRead(String name, String cause) throws IOException {
        Files.createDirectory(trace.resolve("empty"));

        Result result = run("print", trace.resolve(name).toString());

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).startsWith("ringmark: ").contains(cause, name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "print",
                "stats --format xml .",
                "print --trace-id 0000000000000000 .",
                "prnt",
                "--nope",
                "help nope",
                "record",
                "record --pid 1 java",
                "start",
                "enable orders",
                "rotate",
                "snapshot -o incident"
            })
    void wrongUsageIsOneLine(String arguments) {
        Result result = run(arguments.split(" "));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).startsWith("ringmark: ").contains("--help");
    }

    @ParameterizedTest
    @EnumSource(
            value = OptionKey.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"PROPAGATE", "COMPRESS"}) // They take no value.
    void eachOptionIsAFlagWhoseMistakesNameIt(OptionKey key) {
        String flag = "--" + key.label();

        for (Result result : List.of(run("start", "orders", flag, ""), run("record", flag, "", "true"))) {
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).hasLineCount(1).startsWith("ringmark: " + flag + ": ");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            record 4242                      | write --pid 4242
            record -x ! true                 | --exclude:
            record --duration 30 true        | --duration: "30" is not a duration
            explain                          | with --pid a process to record
            explain -o out .                 | --output is for recording a process
            explain --pid 1 --yes .          | --yes is for recording a process
            explain --pid 1 --duration 0s    | --duration: it must be more than 0
            explain --pid 1 --filter n>      | filter
            record --duration 0s true        | --duration: it must be more than 0
            record --trigger shop:order true | need when-full to be overwrite
            """)
    void optionsThatCannotWorkAreExplained(String arguments, String cause) {
        Result result = run(arguments.split(" "));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(cause);
    }

    @Test
    void listOptionsAddUp() {
        RecordingFlags flags = CommandLine.populateCommand(
                new RecordingFlags(),
                "-e a:* -x a:b -e c --omit x --omit y --when-full overwrite --trigger a:c --trigger c".split(" "));

        assertThat(flags.toOptions().given())
                .containsEntry(OptionKey.EVENTS, "a:*,c,!a:b")
                .containsEntry(OptionKey.OMIT, "x,y")
                .containsEntry(OptionKey.TRIGGER, "a:c;c");
    }

    @ParameterizedTest
    @CsvSource({"PT0.9S, 0s", "PT61S, 1m1s", "PT1H30M59S, 1h30m", "P400DT5H, 400d5h"})
    void uptimeHasTwoUnitsAtMost(Duration uptime, String shown) {
        assertThat(PsText.uptime(uptime)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"print", "stats"})
    void aRequestCannotBeSelectedInTracesWithoutIds(String command) {
        Result result = run(command, "--trace-id", "req-17", trace.toString());

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).contains("no request ids", "--context trace-id");
    }

    @Test
    void noCommandShowsUsageOnStderr() {
        assertThat(run()).isEqualTo(new Result(2, "", run("--help").out()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--help",
                "help",
                "print --help",
                "stats -h",
                "help stats",
                "help --help",
                "record -h",
                "ps -h",
                "start -h",
                "enable -h",
                "disable -h",
                "rotate -h",
                "snapshot -h",
                "stop -h"
            })
    void helpHasExamples(String arguments) {
        Result result = run(arguments.split(" "));

        assertThat(result.status()).isZero();
        assertThat(result.out()).contains("Usage: ringmark", "Examples:");
    }

    @Test
    void showsItsVersion() {
        assertThat(run("--version").out()).hasLineCount(1).startsWith("ringmark ");
    }

    @Test
    void anArgumentThatStartsWithAnAtSignIsAPath() throws IOException {
        Path arguments = Files.writeString(trace.resolve(".arguments"), trace.toString());

        assertThat(run("print", "@" + arguments).err()).contains("@" + arguments + " does not exist");
    }

    @Test
    void aClosedPipeEndsQuietly() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(Main.run(Terminal.of(out, err), "print", trace.toString()))
                    .isZero();
        }
        assertThat(err.size()).isZero();
    }

    @Test
    void aFullDiskFails() {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        assertThat(Main.run(Terminal.of(full, err), "print", trace.toString())).isEqualTo(1);
        assertThat(err.toString(UTF_8)).startsWith("ringmark: cannot write the output: No space left on device");
    }

    @Test
    void aProcessWritesUtf8InAnyLocale() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                java, "-cp", System.getProperty("java.class.path"), Main.class.getName(), "print", trace.toString());
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .startsWith("1970-01-01T00:00:00.000000001Z büro[42] #7 tick\n");
        assertThat(process.waitFor()).isZero();
    }

    private static Result run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(Terminal.of(out, err), arguments);
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
