package dev.ringmark.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final String ERASE = "\r\033[K";

    private final StringWriter screen = new StringWriter();

    @Test
    void tellsTheShareAndTheTimeThatIsLeft() {
        assertThat(Progress.describe("reading", 0.25, 2_000_000_000L)).isEqualTo("reading: 25%, 6 s left");
        assertThat(Progress.describe("reading", Double.NaN, 2_000_000_000L)).isEqualTo("reading: 2 s");
    }

    @Test
    void givesWayToMessagesAndLeavesNothingBehind() {
        PrintWriter err = new PrintWriter(screen, true);
        Terminal terminal = new Terminal(OutputStream.nullOutputStream(), err, new ProgressLine(err, true));

        try (Progress progress = Progress.start(terminal, "reading", () -> 0.5)) {
            terminal.progressLine().show(progress, "half");
            terminal.report("damage");
            terminal.progressLine().show(progress, "more");
        }

        assertThat(screen.toString())
                .contains(ERASE + "ringmark: damage")
                .contains(ERASE + "more")
                .endsWith(ERASE);
    }
}
