package dev.ringmark.relay.protocol;

import java.io.IOException;

/** A failure that retrying will not fix until somebody changes something. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    public RefusedException(String reason) {
        super(reason);
    }

    public RefusedException(String reason, Throwable cause) {
        super(reason, cause);
    }
}
