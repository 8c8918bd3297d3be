package dev.ringmark.recorder.writer;

import java.util.Objects;

/** The service's exceptions as text. */
public final class FailureText {
    private FailureText() {}

    /** Falls back to the class name if {@code toString} throws or returns null. */
    public static String describe(Throwable failure) {
        try {
            return Objects.requireNonNull(failure.toString());
        } catch (Throwable again) {
            return failure.getClass().getName();
        }
    }
}
