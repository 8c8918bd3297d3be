package dev.ringmark;

import dev.ringmark.spi.ArgumentKinds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds the argument array of a call that has too many arguments for the fixed-arity overloads. */
final class ArgumentLists {
    private ArgumentLists() {}

    /** For {@link ArgumentKinds#LIST}. */
    static @Nullable Object[] join(@Nullable Object[] first, @Nullable Object @Nullable [] rest) {
        // A literal null as the last argument arrives in place of the array.
        @Nullable Object[] others = rest == null ? new Object[1] : rest;
        @Nullable Object[] all = Arrays.copyOf(first, first.length + others.length);
        System.arraycopy(others, 0, all, first.length, others.length);
        return all;
    }
}
