package dev.ringmark.ring;

import java.util.Locale;

/** Which ring a thread tries first. Either way it moves on to the others when that one is taken or full. */
public enum RingChoice {
    /** That of the CPU that it runs on; without the native library, one of as many rings as there are cores. */
    PER_CORE("per-core"),
    /** Each thread keeps a ring of its own, until there are more threads than rings. */
    PER_THREAD("per-thread");

    private final String label;

    RingChoice(String label) {
        this.label = label;
    }

    public static RingChoice parse(String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        for (RingChoice choice : values()) {
            if (choice.label.equals(wanted)) {
                return choice;
            }
        }
        throw new IllegalArgumentException("\"" + text + "\" is not a kind of buffers; use per-core or per-thread");
    }

    @Override
    public String toString() {
        return label;
    }
}
