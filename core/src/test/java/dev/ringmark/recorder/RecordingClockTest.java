package dev.ringmark.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.cpu.ClockChoice;
import dev.ringmark.cpu.HandOffCheck;
import dev.ringmark.cpu.NativeLibrary;
import dev.ringmark.format.ClockUse;
import dev.ringmark.format.WriterPath;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.rundir.CounterVerdict;
import dev.ringmark.rundir.FileLocks;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordingClockTest {
    private static final long BUSY = RecordingClock.EVENTS_BEFORE_CHECK;

    @TempDir
    Path run;

    private CounterVerdict verdict;
    private boolean kernelUsesCounter = true;
    private int cores = 2;
    private long handOffs = 2;

    @BeforeEach
    void loadLibrary() throws IOException {
        WriterPath path = NativeLibrary.load();
        assumeTrue(path == WriterPath.NATIVE, path.reason());
        verdict = new CounterVerdict(RunDirectory.open(run));
    }

    @ParameterizedTest
    @CsvSource({
        "SYSTEM,  NATIVE,    true,  COUNTER_CHECKED, SYSTEM_ASKED",
        "COUNTER, NATIVE,    true,  OUT_OF_ORDER,    COUNTER_ASKED",
        "COUNTER, NATIVE,    false, COUNTER_CHECKED, NOT_THE_KERNELS",
        "COUNTER, NO_ACCESS, true,  COUNTER_CHECKED, NO_LIBRARY",
        "AUTO,    NATIVE,    true,  UNCHECKED,       UNCHECKED",
        "AUTO,    NATIVE,    true,  COUNTER_CHECKED, COUNTER_CHECKED",
        "AUTO,    NATIVE,    true,  OUT_OF_ORDER,    OUT_OF_ORDER",
        "AUTO,    NATIVE,    false, COUNTER_CHECKED, NOT_THE_KERNELS"
    })
    void theFirstChoice(ClockChoice choice, WriterPath path, boolean kernel, ClockUse known, ClockUse expected)
            throws IOException {
        kernelUsesCounter = kernel;
        verdict.save(known);
        RecordingClock clock = clock(choice, path);

        assertThat(clock.stamping().clock()).isEqualTo(expected);
        assertThat(clock.forWriters() instanceof SystemClock)
                .isEqualTo(!expected.isCounter() && expected != ClockUse.UNCHECKED);
    }

    @Test
    void theCounterIsGivenUpWhenTheKernelGivesItUp() {
        RecordingClock clock = clock(ClockChoice.COUNTER, WriterPath.NATIVE);
        kernelUsesCounter = false;

        assertThat(look(clock, 0)).isEqualTo(ClockUse.NOT_THE_KERNELS);
    }

    @Test
    void onlyABusyRecordingChecksAndThenTellsTheOthers() {
        RecordingClock clock = clock(ClockChoice.AUTO, WriterPath.NATIVE);
        assertThat(look(clock, BUSY - 1)).isEqualTo(ClockUse.UNCHECKED);
        assertThat(run.resolve("counter-check")).doesNotExist();

        await().atMost(Duration.ofMinutes(1)).until(() -> look(clock, BUSY) != ClockUse.UNCHECKED);

        assertThat(clock.stamping().clock()).isEqualTo(ClockUse.COUNTER_CHECKED).isEqualTo(verdict.read());
    }

    @Test
    void oneRecordingChecksAtATimeAndStopsWhenItEnds() throws IOException {
        handOffs = HandOffCheck.HAND_OFFS;
        RecordingClock clock = clock(ClockChoice.AUTO, WriterPath.NATIVE);
        look(clock, BUSY);
        assertThat(verdict.claim()).isNull();

        clock.close();

        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains("clock-check"));
        assertThat(verdict.read()).isEqualTo(ClockUse.UNCHECKED);
        try (FileLocks.Held claim = verdict.claim()) {
            assertThat(claim).isNotNull();
        }
    }

    @Test
    void oneCoreCannotCheck() {
        cores = 1;

        assertThat(look(clock(ClockChoice.AUTO, WriterPath.NATIVE), BUSY)).isEqualTo(ClockUse.UNCHECKABLE);
    }

    @Test
    void aVerdictFromAnotherBootCountsForNothing() throws IOException {
        Files.writeString(run.resolve("counter"), UUID.randomUUID() + " ordered\n");

        assertThat(verdict.read()).isEqualTo(ClockUse.UNCHECKED);
    }

    private RecordingClock clock(ClockChoice choice, WriterPath path) {
        return new RecordingClock(
                choice,
                new RecordingClock.Host(path, () -> kernelUsesCounter, cores, verdict, handOffs),
                new Reports());
    }

    private static ClockUse look(RecordingClock clock, long events) {
        for (int i = 0; i < RecordingClock.TICKS_BETWEEN_LOOKS; i++) {
            clock.tick(() -> events);
        }
        return clock.stamping().clock();
    }
}
