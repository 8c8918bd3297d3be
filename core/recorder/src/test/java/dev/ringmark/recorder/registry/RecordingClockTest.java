package dev.ringmark.recorder.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.cpu.ClockChoice;
import dev.ringmark.cpu.CounterClock;
import dev.ringmark.cpu.NativeCpu;
import dev.ringmark.cpu.NativeLibrary;
import dev.ringmark.format.ClockUse;
import dev.ringmark.format.WriterPath;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SuspendAwareClock;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordingClockTest {
    private boolean kernelUsesCounter = true;

    @BeforeEach
    void loadLibrary() {
        WriterPath path = NativeLibrary.load();
        assumeTrue(path == WriterPath.NATIVE && NativeCpu.hasOrderedCounter(), path.reason());
    }

    @ParameterizedTest
    @CsvSource({
        "SYSTEM,  NATIVE,    true,  true,  SYSTEM_ASKED",
        "COUNTER, NATIVE,    true,  false, COUNTER_ASKED",
        "COUNTER, NATIVE,    false, true,  NOT_THE_KERNELS",
        "COUNTER, NO_ACCESS, true,  true,  NO_LIBRARY",
        "AUTO,    NATIVE,    true,  true,  ORDERED_COUNTER",
        "AUTO,    NATIVE,    true,  false, NO_ORDERED_COUNTER",
        "AUTO,    NATIVE,    false, true,  NOT_THE_KERNELS",
        "AUTO,    NO_ACCESS, true,  false, NO_LIBRARY"
    })
    void theChoiceIsMadeAtOnce(
            ClockChoice choice, WriterPath path, boolean kernel, boolean ordered, ClockUse expected) {
        kernelUsesCounter = kernel;
        RecordingClock clock = clock(choice, path, ordered);
        Clock writers = clock.forWriters();

        assertThat(clock.stamping().clock()).isEqualTo(expected);
        assertThat(writers instanceof CounterClock).isEqualTo(expected.isCounter());
        assertThat(writers.cpu(writers.read()) >= 0).isEqualTo(path == WriterPath.NATIVE);
    }

    @ParameterizedTest
    @CsvSource({"AUTO", "COUNTER"})
    void theCounterIsGivenUpWhenTheKernelGivesItUp(ClockChoice choice) {
        RecordingClock clock = clock(choice, WriterPath.NATIVE, true);
        kernelUsesCounter = false;
        for (int i = 0; i < RecordingClock.TICKS_BETWEEN_LOOKS; i++) {
            clock.tick();
        }

        assertThat(clock.stamping().clock()).isEqualTo(ClockUse.NOT_THE_KERNELS);
    }

    private RecordingClock clock(ClockChoice choice, WriterPath path, boolean ordered) {
        return new RecordingClock(
                choice,
                new RecordingClock.Host(path, () -> kernelUsesCounter, ordered),
                new SuspendAwareClock(),
                new StderrMessages());
    }
}
