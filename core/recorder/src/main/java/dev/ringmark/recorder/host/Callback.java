package dev.ringmark.recorder.host;

import dev.ringmark.Attachment;
import dev.ringmark.format.Durations;
import dev.ringmark.recorder.writer.Failures;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Code of the service's that Ringmark calls: never within itself, never once closed, and with nothing that it throws
 * let through.
 *
 * @param label how messages name it
 */
public record Callback(
        CallGate gate, Consumer<Object> code, String label, Reports reports, AtomicBoolean failureReported) {
    public Callback(Consumer<Object> code, String label, Reports reports) {
        this(new CallGate(), code, label, reports, new AtomicBoolean());
    }

    /** Throws only if there is no stack or heap for the call. */
    public void call(Object argument) {
        long[] seats = gate.seats();
        int place = gate.enter();
        if (place == CallGate.SHUT_OUT) {
            return;
        }
        try {
            code.accept(argument);
        } catch (Throwable failure) {
            report(failure);
        } finally {
            try {
                gate.leave(place);
            } catch (StackOverflowError noStack) {
                seats[place] = 0;
            }
        }
    }

    /** The service's handle on it. */
    public Attachment attachment(Runnable detach) {
        return new Attachment() {
            @Override
            public boolean isAttached() {
                return gate.isOpen();
            }

            @Override
            public void close() {
                if (gate.close()) {
                    detach.run();
                }
            }

            @Override
            public boolean closeAndWait(Duration timeout) throws InterruptedException {
                close();
                return gate.awaitEmpty(Durations.saturatedNs(timeout));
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
            String message = label + " threw " + Failures.describe(failure) + origin(failure)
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
