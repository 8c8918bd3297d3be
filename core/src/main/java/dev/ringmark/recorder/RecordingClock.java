package dev.ringmark.recorder;

import dev.ringmark.cpu.ClockChoice;
import dev.ringmark.cpu.CounterClock;
import dev.ringmark.cpu.HandOffCheck;
import dev.ringmark.format.ClockUse;
import dev.ringmark.format.Stamping;
import dev.ringmark.format.WriterPath;
import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.rundir.CounterVerdict;
import dev.ringmark.rundir.Platform;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Picks one recording's clock, and changes it when the reasons do. Guarded by {@link Control}. */
final class RecordingClock {
    /** The check costs about two seconds of CPU, which a quiet recording would never win back. */
    static final long EVENTS_BEFORE_CHECK = 1_000_000;

    /** Files are read once a second. */
    static final int TICKS_BETWEEN_LOOKS = 20;

    /** What the choice depends on, apart from the recording. */
    record Host(WriterPath path, BooleanSupplier kernelUsesCounter, int cores, CounterVerdict verdict, long handOffs) {
        static Host of(WriterPath path, CounterVerdict verdict) {
            int cores = Runtime.getRuntime().availableProcessors();
            return new Host(path, Platform::kernelUsesCounter, cores, verdict, HandOffCheck.HAND_OFFS);
        }
    }

    private final ClockChoice choice;
    private final Host host;
    private final Reports reports;
    private final CounterClock counter = new CounterClock();
    private ClockUse use = ClockUse.UNKNOWN;
    private @Nullable CounterCheck check;
    private long ticks;

    RecordingClock(ClockChoice choice, Host host, Reports reports) {
        this.choice = choice;
        this.host = host;
        this.reports = reports;
        switchTo(firstUse());
    }

    /** Ask before the first {@link #tick}. */
    Clock forWriters() {
        return use.isCounter() || use == ClockUse.UNCHECKED ? counter : new SystemClock();
    }

    Stamping stamping() {
        return new Stamping(host.path(), use);
    }

    /** Takes about how many events the recording has. */
    void tick(LongSupplier events) {
        counter.verify();
        boolean look = ++ticks % TICKS_BETWEEN_LOOKS == 0;
        if (use.isCounter() && counter.hasJumped()) {
            switchTo(ClockUse.JUMPED);
        } else if (use.isCounter() && look && !host.kernelUsesCounter().getAsBoolean()) {
            // The kernel watches the counter too, and gives it up when it misbehaves.
            switchTo(ClockUse.NOT_THE_KERNELS);
        } else if (use == ClockUse.UNCHECKED && check != null) {
            switchTo(check.poll());
        } else if (use == ClockUse.UNCHECKED && look && events.getAsLong() >= EVENTS_BEFORE_CHECK) {
            switchTo(findOrStartCheck());
        }
    }

    void close() {
        if (use == ClockUse.UNCHECKED && check != null) {
            check.close();
            check = null;
        }
    }

    private ClockUse firstUse() {
        if (choice == ClockChoice.SYSTEM) {
            return ClockUse.SYSTEM_ASKED;
        } else if (host.path() != WriterPath.NATIVE) {
            return ClockUse.NO_LIBRARY;
        } else if (!host.kernelUsesCounter().getAsBoolean()) {
            return ClockUse.NOT_THE_KERNELS;
        }
        return choice == ClockChoice.COUNTER
                ? ClockUse.COUNTER_ASKED
                : host.verdict().read();
    }

    private ClockUse findOrStartCheck() {
        ClockUse found = host.verdict().read();
        if (found != ClockUse.UNCHECKED) {
            return found;
        } else if (host.cores() < 2) {
            return ClockUse.UNCHECKABLE;
        }
        try {
            check = CounterCheck.start(host.verdict(), host.handOffs());
        } catch (IOException mayPass) {
            // The next look tries again.
        }
        return ClockUse.UNCHECKED;
    }

    private void switchTo(ClockUse next) {
        use = next.isCounter() && !host.kernelUsesCounter().getAsBoolean() ? ClockUse.NOT_THE_KERNELS : next;
        if (use.isCounter()) {
            counter.start();
            return;
        }
        counter.stop();
        if (choice == ClockChoice.COUNTER) {
            reports.addOnce("the counter clock was asked for, but events are stamped on the "
                    + stamping().describe());
        }
    }
}
