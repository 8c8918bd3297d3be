package dev.ringmark.ring;

import java.io.IOException;

/** A ring holds something that no writer would have put there. */
public final class DamagedRingException extends IOException {
    private static final long serialVersionUID = 1;

    public DamagedRingException(String message) {
        super(message);
    }
}
