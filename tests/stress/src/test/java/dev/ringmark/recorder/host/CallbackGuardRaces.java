package dev.ringmark.recorder.host;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A call of a probe against closing it and waiting. An outcome is: the calls that ran, and those that the closer saw. */
public final class CallbackGuardRaces {
    private CallbackGuardRaces() {}

    @JCStressTest
    @Outcome(
            id = {"0, 0", "1, 1"},
            expect = ACCEPTABLE,
            desc = "Shut out, or over before the wait was")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class SeatedCaller {
        private final CountingGate guard = new CountingGate();

        @Actor
        public void caller(II_Result result) {
            result.r1 = guard.call();
        }

        @Actor
        public void closer(II_Result result) {
            result.r2 = guard.closeAndCount();
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 0", "1, 1"},
            expect = ACCEPTABLE,
            desc = "Shut out, or over before the wait was")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class CallerInTheCrowd {
        private static final long ANOTHER_THREAD = -1;

        private final CountingGate guard = new CountingGate();

        public CallerInTheCrowd() {
            Arrays.fill(guard.guard.slots(), ANOTHER_THREAD);
        }

        @Actor
        public void caller(II_Result result) {
            result.r1 = guard.call();
        }

        @Actor
        public void closer(II_Result result) {
            // A closer does not wait for its own seats, and they stay taken.
            Arrays.fill(guard.guard.slots(), Thread.currentThread().getId());
            result.r2 = guard.closeAndCount();
        }
    }

    private static final class CountingGate {
        final CallbackGuard guard = new CallbackGuard();

        /** Plain, since the gate alone must make it visible. */
        private int calls;

        int call() {
            int place = guard.enter();
            if (place == CallbackGuard.REJECTED) {
                return 0;
            }
            calls++;
            guard.leave(place);
            return 1;
        }

        int closeAndCount() {
            guard.close();
            try {
                return guard.awaitEmpty(TimeUnit.MINUTES.toNanos(1)) ? calls : -1;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
