package dev.ringmark.agent.auto.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What a span says of an exception. Drivers' messages quote values, so it gives the class and the SQL state. */
final class SqlFailures {
    private static final int MAX_STATE_CHARS = 5;

    private SqlFailures() {}

    static @Nullable String describe(@Nullable Throwable thrown) {
        if (thrown == null) {
            return null;
        }
        String state = thrown instanceof SQLException failure ? failure.getSQLState() : null;
        // A longer one is a message, given to the wrong parameter of a constructor.
        boolean hasState = state != null && !state.isEmpty() && state.length() <= MAX_STATE_CHARS;
        return thrown.getClass().getName() + (hasState ? ": SQL state " + state : "");
    }
}
