package dev.ringmark.recorder.host;

import dev.ringmark.Attachment;
import dev.ringmark.format.Durations;
import dev.ringmark.recorder.writer.FailureText;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Wraps a callback of the service's: it is never re-entered, never called once closed, and its exceptions are caught.
 *
 * @param label how messages name it
 */
public record GuardedCallback(
        CallbackGuard guard,
        Consumer<Object> code,
        String label,
        StderrMessages messages,
        AtomicBoolean failureReported) {
    public GuardedCallback(Consumer<Object> code, String label, StderrMessages messages) {
        this(new CallbackGuard(), code, label, messages, new AtomicBoolean());
    }

    /** Throws only if there is no stack or heap for the call. */
    public void call(Object argument) {
        long[] slots = guard.slots();
        int place = guard.enter();
        if (place == CallbackGuard.REJECTED) {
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

    /** The handle with which the service detaches it. */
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

    /** Prints at once, since there may be no control thread, and inside the guard, in case printing emits an event. */
    private void report(Throwable failure) {
        if (failureReported.get()) {
            return;
        }
        try {
            // Built before the flag is set, so that after a stack overflow here the next failure is reported.
            String message = label + " threw " + FailureText.describe(failure) + origin(failure)
                    + "; it stays attached, and is not reported again";
            if (failureReported.compareAndSet(false, true)) {
                messages.add(message);
                messages.print();
            }
        } catch (Throwable cannotReport) {
            // System.err may be redirected to the service's code, which may throw too.
        }
    }

    /** The service's exception class may override {@code getStackTrace}. */
    private static String origin(Throwable failure) {
        try {
            return " at " + failure.getStackTrace()[0];
        } catch (RuntimeException noFrames) {
            return "";
        }
    }
}
