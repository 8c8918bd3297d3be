package dev.ringmark.analysis.spans;

import dev.ringmark.decoder.EventCursor;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The id that the events of one request share. */
public record RequestId(long high, long low) {
    /** Null for two zeros, which is what an event outside a request has. */
    public static @Nullable RequestId of(long high, long low) {
        return (high | low) == 0 ? null : new RequestId(high, low);
    }

    public static @Nullable RequestId of(EventCursor event) {
        return of(event.traceIdHigh(), event.traceIdLow());
    }

    /** Whether they can be of one request, since they are equal or one is not known. */
    public static boolean mayBeSame(@Nullable RequestId one, @Nullable RequestId other) {
        return one == null || other == null || one.equals(other);
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}
