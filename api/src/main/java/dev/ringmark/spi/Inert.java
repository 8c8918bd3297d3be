package dev.ringmark.spi;

import dev.ringmark.Attachment;
import dev.ringmark.Span;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Stands in for a span that nobody wants, and for an attachment that was not made. */
public enum Inert implements Span, Attachment {
    INSTANCE;

    @Override
    public void fail(@Nullable Throwable cause) {}

    @Override
    public void fail(@Nullable String reason) {}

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
