package dev.ringmark.recorder.writer;

import java.util.Objects;

/** The service's exceptions as text. */
public final class FailureText {
    private FailureText() {}

    /** Its own text may fail too. */
    public static String describe(Throwable failure) {
        try {
            return Objects.requireNonNull(failure.toString());
        } catch (Throwable again) {
            return failure.getClass().getName();
        }
    }
}
