package dev.ringmark.options;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of a setting that is on or off. */
public final class Booleans {
    private Booleans() {}

    /** False for null. Throws {@link IllegalArgumentException}. */
    public static boolean parse(@Nullable String text) {
        return switch (text == null ? "false" : text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("\"" + text + "\" is neither true nor false");
        };
    }
}
