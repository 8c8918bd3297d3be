package dev.ringmark.recorder.host;

import dev.ringmark.Attachment;
import dev.ringmark.format.Durations;
import dev.ringmark.recorder.writer.FailureText;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Code of the service's that Ringmark calls: never within itself, never once closed, and with nothing that it throws
 * let through.
 *
 * @param label how messages name it
 */
public record GuardedCallback(
        CallbackGuard guard,
        Consumer<Object> code,
        String label,
        StderrMessages reports,
        AtomicBoolean failureReported) {
    public GuardedCallback(Consumer<Object> code, String label, StderrMessages reports) {
        this(new CallbackGuard(), code, label, reports, new AtomicBoolean());
    }

    /** Throws only if there is no stack or heap for the call. */
    public void call(Object argument) {
        long[] slots = guard.slots();
        int place = guard.enter();
        if (place == CallbackGuard.SHUT_OUT) {
            return;
        }
        try {
            code.accept(argument);
        } catch (Throwable failure) {
            report(failure);
        } finally {
            try {
                guard.leave(place);
            } catch (StackOverflowError noStack) {
                slots[place] = 0;
            }
        }
    }

    /** The service's handle on it. */
    public Attachment attachment(Runnable detach) {
        return new Attachment() {
            @Override
            public boolean isAttached() {
                return guard.isOpen();
            }

            @Override
            public void close() {
                if (guard.close()) {
                    detach.run();
                }
            }

            @Override
            public boolean closeAndWait(Duration timeout) throws InterruptedException {
                close();
                return guard.awaitEmpty(Durations.saturatedNs(timeout));
            }
        };
    }

    /** Prints at once, since there may be no control thread; and from inside the gate, in case printing emits. */
    private void report(Throwable failure) {
        if (failureReported.get()) {
            return;
        }
        try {
            // Worded first, so that a stack too full for that leaves the report to the next failure.
            String message = label + " threw " + FailureText.describe(failure) + origin(failure)
                    + "; it stays attached, and is not reported again";
            if (failureReported.compareAndSet(false, true)) {
                reports.add(message);
                reports.print();
            }
        } catch (Throwable cannotReport) {
            // Standard error may be the service's code too.
        }
    }

    /** The exception is the service's, and may override the method. */
    private static String origin(Throwable failure) {
        try {
            return " at " + failure.getStackTrace()[0];
        } catch (RuntimeException noFrames) {
            return "";
        }
    }
}
