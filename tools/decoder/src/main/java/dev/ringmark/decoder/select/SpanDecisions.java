package dev.ringmark.decoder.select;

import java.util.Arrays;

/**
 * A queue of whether each span event of one stream is selected. Entries are taken in order, but decided in any order.
 */
final class SpanDecisions {
    private static final int PER_WORD = Long.SIZE / 2;
    private static final long DECIDED = 1;
    private static final long SELECTED = 2;

    /** Only two bits an event, since a span that never ends keeps all later entries queued. */
    private long[] words = new long[1];

    private long added;
    private long taken;

    /** Adds an undecided event, and returns its number. */
    long add() {
        if (added / PER_WORD == words.length) {
            words = Arrays.copyOf(words, 2 * words.length);
        }
        return added++;
    }

    void decide(long event, boolean selected) {
        words[(int) (event / PER_WORD)] |= (selected ? DECIDED | SELECTED : DECIDED) << (2 * (event % PER_WORD));
    }

    boolean isNextDecided() {
        return taken < added && (bitsOf(taken) & DECIDED) != 0;
    }

    /** Needs {@link #isNextDecided}. */
    boolean takeNext() {
        return (bitsOf(taken++) & SELECTED) != 0;
    }

    private long bitsOf(long event) {
        return words[(int) (event / PER_WORD)] >>> (2 * (event % PER_WORD));
    }
}
