package dev.ringmark.recorder.registry;

import dev.ringmark.cpu.ClockChoice;
import dev.ringmark.cpu.CounterClock;
import dev.ringmark.cpu.NativeCpu;
import dev.ringmark.cpu.NativeSystemClock;
import dev.ringmark.format.ClockUse;
import dev.ringmark.format.Stamping;
import dev.ringmark.format.WriterPath;
import dev.ringmark.os.Platform;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SuspendAwareClock;
import java.util.function.BooleanSupplier;

/**
 * Picks one recording's clock, and falls back to the system clock if the CPU's counter becomes unreliable. Guarded by
 * {@code RecordingControl}.
 */
public final class RecordingClock {
    /** Rereads the kernel's clock source once a second. */
    static final int TICKS_BETWEEN_LOOKS = 20;

    /** What the choice depends on, apart from the recording. */
    public record Host(WriterPath path, BooleanSupplier kernelUsesCounter, boolean hasOrderedCounter) {
        public static Host of(WriterPath path) {
            return new Host(
                    path, Platform::kernelUsesCounter, path == WriterPath.NATIVE && NativeCpu.hasOrderedCounter());
        }
    }

    private final ClockChoice choice;
    private final Host host;
    private final StderrMessages messages;
    private final SuspendAwareClock system;
    private final Clock clock;
    private ClockUse use;
    private long ticks;

    public RecordingClock(ClockChoice choice, Host host, SuspendAwareClock system, StderrMessages messages) {
        this.choice = choice;
        this.host = host;
        this.system = system;
        this.messages = messages;
        use = firstUse();
        if (use.isCounter()) {
            CounterClock counter = CounterClock.of(use == ClockUse.ORDERED_COUNTER, system);
            // Starts the calibration.
            counter.verify();
            clock = counter;
        } else {
            clock = host.path() == WriterPath.NATIVE ? new NativeSystemClock(system) : system;
            reportIfRefused();
        }
    }

    public Clock forWriters() {
        return clock;
    }

    public Stamping stamping() {
        return new Stamping(host.path(), use);
    }

    long suspendedNs() {
        return system.suspendedNs();
    }

    void tick() {
        if (use.isCounter() && clock instanceof CounterClock counter) {
            counter.verify();
            // The kernel monitors the counter too, and switches to another clock source if it is unstable.
            boolean distrusted = ++ticks % TICKS_BETWEEN_LOOKS == 0
                    && !host.kernelUsesCounter().getAsBoolean();
            if (counter.hasJumped() || distrusted) {
                use = counter.hasJumped() ? ClockUse.JUMPED : ClockUse.NOT_THE_KERNELS;
                counter.stop();
                reportIfRefused();
            }
        }
    }

    private ClockUse firstUse() {
        if (choice == ClockChoice.SYSTEM) {
            return ClockUse.SYSTEM_ASKED;
        } else if (host.path() != WriterPath.NATIVE) {
            return ClockUse.NO_LIBRARY;
        } else if (!host.kernelUsesCounter().getAsBoolean()) {
            return ClockUse.NOT_THE_KERNELS;
        } else if (choice == ClockChoice.COUNTER) {
            return ClockUse.COUNTER_ASKED;
        }
        return host.hasOrderedCounter() ? ClockUse.ORDERED_COUNTER : ClockUse.NO_ORDERED_COUNTER;
    }

    private void reportIfRefused() {
        if (choice == ClockChoice.COUNTER) {
            messages.addOnce("the counter clock was asked for, but events are stamped on the "
                    + stamping().describe());
        }
    }
}
