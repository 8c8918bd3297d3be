package dev.ringmark.cpu;

import java.util.Locale;

/** Which clock a recording asks for. */
public enum ClockChoice {
    /** The cheapest clock that orders events across threads: the ordered counter if usable, or else the system's. */
    AUTO,
    SYSTEM,
    /** The unordered counter, wherever the kernel trusts it. */
    COUNTER;

    public static ClockChoice parse(String text) {
        for (ClockChoice choice : values()) {
            if (choice.name().equals(text.strip().toUpperCase(Locale.ROOT))) {
                return choice;
            }
        }
        throw new IllegalArgumentException("\"" + text + "\" is not a clock; use auto, system or counter");
    }
}
