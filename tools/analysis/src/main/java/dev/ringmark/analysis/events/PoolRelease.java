package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A connection has gone back to its pool. The event is of the request that had it. */
public record PoolRelease(String pool, long heldNs) {
    public static final String NAME = "jdbc:release";

    /** The span in which a thread waits for a connection. Its operation is the pool. */
    public static final String CONNECT = "jdbc:connect";

    /** Null for any other event. */
    public static @Nullable PoolRelease read(EventCursor event) {
        if (!event.definition().name().equals(NAME)) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        return new PoolRelease(
                Objects.requireNonNullElse(fields.text("pool"), ""), Math.max(0, fields.number("held_ns", 0)));
    }
}
