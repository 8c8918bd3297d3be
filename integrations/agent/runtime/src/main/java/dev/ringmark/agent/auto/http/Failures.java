package dev.ringmark.agent.auto.http;

import org.jspecify.annotations.Nullable;

/** What a built-in probe says of an exception. Messages quote URLs and values, so it gives only the class. */
final class Failures {
    private Failures() {}

    static @Nullable String describe(@Nullable Throwable thrown) {
        return thrown == null ? null : thrown.getClass().getName();
    }
}
