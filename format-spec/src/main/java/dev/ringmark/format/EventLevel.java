package dev.ringmark.format;

import java.util.Locale;

/** How much an event matters, least first. Codes and labels are stored, so they never change. */
public enum EventLevel {
    DEBUG(14),
    INFO(6),
    WARN(4),
    ERROR(3);

    private final int code;

    EventLevel(int code) {
        this.code = code;
    }

    public static EventLevel parse(String text) {
        String wanted = text.strip().toUpperCase(Locale.ROOT);
        for (EventLevel level : values()) {
            if (level.name().equals(wanted) || (level == WARN && wanted.equals("WARNING"))) {
                return level;
            }
        }
        throw new IllegalArgumentException("\"" + text + "\" is not a level; use debug, info, warn or error");
    }

    /** The {@code loglevel} in CTF metadata, on LTTng's scale. */
    public int code() {
        return code;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
