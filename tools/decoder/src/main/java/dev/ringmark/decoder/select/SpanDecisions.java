package dev.ringmark.decoder.select;

import java.util.Arrays;

/** Whether each of one stream's span events is selected, in their order. They are decided in any order. */
final class SpanDecisions {
    private static final int PER_WORD = Long.SIZE / 2;
    private static final long DECIDED = 1;
    private static final long SELECTED = 2;

    /** Two bits an event, since all that follow a span without an end are decided before it is. */
    private long[] words = new long[1];

    private long added;
    private long taken;

    /** Returns the number of a further event, which is not decided. */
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
