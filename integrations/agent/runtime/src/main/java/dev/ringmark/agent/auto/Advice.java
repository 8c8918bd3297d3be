package dev.ringmark.agent.auto;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs when a hooked method is entered, on the service's thread, and with all other probes off. It must not block, and
 * must change nothing that the service can observe. What it throws is reported once and counted as a loss.
 */
@FunctionalInterface
public interface Advice {
    /** Returns what to run when the method ends, or null. */
    @Nullable
    Exit enter(Invocation call) throws Throwable;

    /**
     * The receiver and first arguments of a call. For a constructor, that of the superclass has returned.
     *
     * @param first the first of the arguments that are references; like the next two, null if there is none
     * @param number the first of the primitive arguments, widened
     */
    record Invocation(
            @Nullable Object receiver,
            @Nullable Object first,
            @Nullable Object second,
            @Nullable Object third,
            long number) {
        /** Throws for a static method. */
        public Object self() {
            return Objects.requireNonNull(receiver);
        }
    }

    /** It is not run for a call that outlasts the recording. */
    @FunctionalInterface
    interface Exit {
        /** The result is in {@code value} or, if primitive, widened in {@code number}. */
        void exit(@Nullable Object value, long number, @Nullable Throwable thrown) throws Throwable;
    }
}
