package dev.ringmark.analysis.diff;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The durations and failures of one operation in time order, in bounded memory. Each slot stands for equally many
 * consecutive spans, and holds the duration of a random one and the failures of all. When full, neighbours merge.
 */
final class OrderedSample {
    private static final int FIRST_SLOTS = 8;

    /** Each sample may have these, whatever is left of the {@link Budget}. */
    private static final int GRANTED_SLOTS = 128;

    private static final int MAX_SLOTS = 8192;

    /** What the samples of one set of traces share: 12 MiB, and a seed, so that the same traces compare the same. */
    static final class Budget {
        private final SplittableRandom random = new SplittableRandom(1);
        private int slots = 1 << 20;
    }

    private final Budget budget;
    private long[] durationsNs = new long[FIRST_SLOTS];
    private int[] failures = new int[FIRST_SLOTS];
    private int size;
    private long spansPerSlot = 1;
    private long spansInLastSlot = 1;

    OrderedSample(Budget budget) {
        this.budget = budget;
    }

    void add(long durationNs, boolean failed) {
        if (spansInLastSlot == spansPerSlot) {
            if (size == durationsNs.length) {
                makeRoom();
            }
            failures[size++] = 0;
            spansInLastSlot = 0;
        }
        // At random, since every n-th span could follow a pattern in the load.
        if (++spansInLastSlot == 1 || budget.random.nextLong(spansInLastSlot) == 0) {
            durationsNs[size - 1] = durationNs;
        }
        failures[size - 1] += failed ? 1 : 0;
    }

    int size() {
        return size;
    }

    long durationNs(int slot) {
        return durationsNs[slot];
    }

    double failedShare(int slot) {
        return (double) failures[slot] / (double) (slot == size - 1 ? spansInLastSlot : spansPerSlot);
    }

    long[] sortedNs() {
        long[] sorted = Arrays.copyOf(durationsNs, size);
        Arrays.sort(sorted);
        return sorted;
    }

    private void makeRoom() {
        if (size < GRANTED_SLOTS || (size < MAX_SLOTS && size <= budget.slots)) {
            budget.slots -= size;
            durationsNs = Arrays.copyOf(durationsNs, 2 * size);
            failures = Arrays.copyOf(failures, 2 * size);
            return;
        }
        size /= 2;
        spansPerSlot *= 2;
        for (int i = 0; i < size; i++) {
            durationsNs[i] = durationsNs[2 * i + budget.random.nextInt(2)];
            failures[i] = failures[2 * i] + failures[2 * i + 1];
        }
    }
}
