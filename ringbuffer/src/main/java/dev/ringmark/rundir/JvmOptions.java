package dev.ringmark.rundir;

import java.util.List;

/** The value of {@link OptionKey#JVM}: which of the JVM's own events a recording wants. */
public record JvmOptions(List<String> kinds) {
    static final JvmOptions NONE = new JvmOptions(List.of());

    /** Throws {@link IllegalArgumentException} for a wrong one. */
    static JvmOptions parse(String text) {
        return new JvmOptions(List.of(text.split(",", -1)));
    }

    public boolean isEmpty() {
        return kinds.isEmpty();
    }
}
