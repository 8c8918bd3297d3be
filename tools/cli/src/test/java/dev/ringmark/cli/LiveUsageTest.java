package dev.ringmark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code tail} and {@code top} refuse before they look at any service. */
class LiveUsageTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tail --max-size 1g            | 2 | --max-size does not apply, since tail keeps nothing
            top --when-full overwrite     | 2 | --when-full overwrite does not apply
            tail --duration 5             | 2 | --duration: "5" is not a duration
            tail -e shop:* traces         | 2 | give either DIR, or options
            top --pid 1 traces            | 2 | give either DIR, or options
            top --interval 1ms            | 2 | less than 100ms
            top --frames 0                | 2 | at least 1
            top --by a,b                  | 2 | cannot group by "a,b"
            top --histogram a+b           | 2 | cannot make a histogram of "a+b"
            tail no-such-directory        | 1 | no-such-directory does not exist
            """)
    void saysWhatIsWrong(String arguments, int status, String cause) {
        assertThat(Main.run(Terminal.of(out, err), arguments.split(" "))).isEqualTo(status);
        assertThat(err.toString(StandardCharsets.UTF_8)).hasLineCount(1).contains(cause);
        assertThat(out.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tail", "top"})
    void helpHasTheSelectingOptionsOnly(String command) {
        assertThat(Main.run(Terminal.of(out, err), command, "--help")).isZero();
        assertThat(out.toString(StandardCharsets.UTF_8))
                .contains("--filter", "--label", "--when-full", "Examples:")
                .doesNotContain("--max-size", "--trigger", "overwrite");
    }
}
