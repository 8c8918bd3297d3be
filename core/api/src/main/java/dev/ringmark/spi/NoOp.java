package dev.ringmark.spi;

import dev.ringmark.Attachment;
import dev.ringmark.Span;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The null object: an attachment that was not made, and the writer of a disabled marker or tracepoint. */
public enum NoOp implements Attachment, EventWriter {
    INSTANCE;

    @Override
    public Span write(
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
            @Nullable Object objectH) {
        return RecorderSpan.OFF;
    }

    @Override
    public boolean isAttached() {
        return false;
    }

    @Override
    public boolean closeAndWait(Duration timeout) {
        return true;
    }

    @Override
    public void close() {}
}
