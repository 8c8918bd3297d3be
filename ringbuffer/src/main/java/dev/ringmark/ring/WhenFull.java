package dev.ringmark.ring;

import dev.ringmark.format.Durations;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * What a writer does when no ring has room.
 *
 * @param blockNs how long it waits for the consumer before it drops the event
 */
public record WhenFull(boolean overwrite, long blockNs) {
    public static final WhenFull DISCARD = new WhenFull(false, 0);
    public static final WhenFull OVERWRITE = new WhenFull(true, 0);

    private static final String BLOCK = "block";
    private static final long DEFAULT_BLOCK_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Reads {@code discard}, {@code overwrite}, {@code block} or {@code block:2s}. */
    public static WhenFull parse(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (word.equals("discard") || word.equals("overwrite")) {
            return word.equals("discard") ? DISCARD : OVERWRITE;
        } else if (word.equals(BLOCK)) {
            return new WhenFull(false, DEFAULT_BLOCK_NS);
        } else if (word.startsWith(BLOCK) && ":= ".indexOf(word.charAt(BLOCK.length())) >= 0) {
            return new WhenFull(false, Durations.parseNs(word.substring(BLOCK.length() + 1)));
        }
        throw new IllegalArgumentException(
                "\"" + text + "\" is not what to do when rings are full; use discard, overwrite, block or block:2s");
    }

    public String label() {
        return overwrite ? "overwrite" : blockNs > 0 ? BLOCK : "discard";
    }
}
