package dev.ringmark.recorder.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One thread is in the middle of a line when another comes to print. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StderrMessagesTest {
    private final PrintStream realErr = System.err;
    private final StderrMessages messages = new StderrMessages();
    private final Thread firstPrinter = new Thread(messages::print);
    private final CompletableFuture<Boolean> lineBegun = new CompletableFuture<>();
    private final CompletableFuture<Boolean> lineMayEnd = new CompletableFuture<>();
    private final List<String> printed = new CopyOnWriteArrayList<>();

    @BeforeEach
    void beginALine() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()) {
            @Override
            public void println(Object line) {
                lineBegun.complete(true);
                lineMayEnd.join();
                printed.add(line.toString());
            }
        });
        messages.add("no room");
        firstPrinter.start();
        lineBegun.join();
    }

    @AfterEach
    void endTheLine() throws InterruptedException {
        lineMayEnd.complete(true);
        firstPrinter.join();
        System.setErr(realErr);
    }

    @Test
    void theExitWaitsForIt() throws Exception {
        messages.noteExit();
        FutureTask<List<String>> printedAtExit = new FutureTask<>(() -> {
            messages.print();
            return List.copyOf(printed);
        });
        Thread hook = new Thread(printedAtExit);

        hook.start();
        while (hook.isAlive() && hook.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }
        lineMayEnd.complete(true);

        assertThat(printedAtExit.get()).containsExactly("ringmark: no room");
    }

    @Test
    void aStuckStreamDoesNotKeepTheProcessFromEnding() {
        messages.noteExit();

        for (int i = 0; i < 1000; i++) {
            messages.print();
        }

        assertThat(firstPrinter.isAlive()).isTrue();
        assertThat(printed).isEmpty();
    }
}
