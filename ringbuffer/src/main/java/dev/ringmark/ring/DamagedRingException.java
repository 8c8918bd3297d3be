package dev.ringmark.ring;

import java.io.IOException;

/** Thrown when a ring holds data that no writer could have written. */
public final class DamagedRingException extends IOException {
    private static final long serialVersionUID = 1;

    public DamagedRingException(String message) {
        super(message);
    }
}
