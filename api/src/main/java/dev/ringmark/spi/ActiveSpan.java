package dev.ringmark.spi;

import dev.ringmark.Span;
import org.jspecify.annotations.Nullable;

/** A span that a recording or a probe wants. */
public abstract class ActiveSpan implements Span {
    protected ActiveSpan() {}

    /** Ends it, unless it has ended. The result's values are passed as {@link EventWriter#write} takes them. */
    public abstract void finish(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD,
            @Nullable Object objectE,
            @Nullable Object objectF,
            @Nullable Object objectG,
            @Nullable Object objectH);
}
