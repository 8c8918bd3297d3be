package dev.ringmark.decoder;

import java.util.Locale;

/** How much an event matters, least first. */
public enum EventLevel {
    DEBUG,
    INFO,
    WARN,
    ERROR;

    /** The name in lower case, as the commands show it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
