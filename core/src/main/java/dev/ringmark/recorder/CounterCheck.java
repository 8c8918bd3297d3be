package dev.ringmark.recorder;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.cpu.CounterClock;
import dev.ringmark.cpu.HandOffCheck;
import dev.ringmark.format.ClockUse;
import dev.ringmark.rundir.CounterVerdict;
import dev.ringmark.rundir.FileLocks;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs a {@link HandOffCheck} of the counter in the background, and leaves the verdict for the host's other services. */
final class CounterCheck {
    private final CounterVerdict shared;
    private final FileLocks.Held claim;
    private final CounterClock clock = new CounterClock();
    private final HandOffCheck check;
    private final List<Thread> sides;

    private CounterCheck(CounterVerdict shared, FileLocks.Held claim, long handOffs) {
        this.shared = shared;
        this.claim = claim;
        check = new HandOffCheck(clock, handOffs, HandOffCheck.GENTLE_SLICE_NS);
        sides = List.of(
                BackgroundThreads.create("ringmark-clock-check-0", () -> check.play(0)),
                BackgroundThreads.create("ringmark-clock-check-1", () -> check.play(1)));
    }

    /** Returns null while another recording is checking. */
    static @Nullable CounterCheck start(CounterVerdict shared, long handOffs) throws IOException {
        FileLocks.Held claim = shared.claim();
        if (claim == null) {
            return null;
        }
        CounterCheck started = new CounterCheck(shared, claim, handOffs);
        try {
            started.clock.start();
            started.sides.forEach(Thread::start);
            return started;
        } catch (OutOfMemoryError noThread) {
            started.close();
            throw new IOException("no thread for the check", noThread);
        }
    }

    /** {@link ClockUse#UNCHECKED} while it runs. After any other answer it is closed. */
    ClockUse poll() {
        if (check.reversals() == 0 && (sides.get(0).isAlive() || sides.get(1).isAlive())) {
            return ClockUse.UNCHECKED;
        }
        ClockUse verdict = clock.hasJumped() ? ClockUse.JUMPED : check.verdict();
        try {
            shared.save(verdict);
        } catch (IOException noRoom) {
            // The next service checks for itself.
        }
        close();
        return verdict;
    }

    void close() {
        check.cancel();
        sides.forEach(LockSupport::unpark);
        try (claim) {
            for (Thread side : sides) {
                side.join(TimeUnit.SECONDS.toMillis(1));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            // The lock ends with the process.
        }
    }
}
