package dev.ringmark.spi;

import dev.ringmark.TraceId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A tracer that is asked for the request id of a thread with no open scope, since it cannot announce its changes. */
public final class OtherTracer {
    private static volatile @Nullable Supplier<TraceId> source;

    private OtherTracer() {}

    /** Writers call the supplier, so it must not block, throw or write an event. */
    public static void set(Supplier<TraceId> currentId) {
        source = currentId;
    }

    public static TraceId currentId() {
        Supplier<TraceId> known = source;
        return known == null ? TraceId.NONE : known.get();
    }
}
