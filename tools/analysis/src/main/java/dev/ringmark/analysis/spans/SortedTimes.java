package dev.ringmark.analysis.spans;

import java.util.function.IntToLongFunction;

/** A binary search in anything that is sorted by time. */
public final class SortedTimes {
    private SortedTimes() {}

    /** The index of the first item that is not before that time, or the size. */
    public static int firstFrom(int size, IntToLongFunction timeOf, long timeNs) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (timeOf.applyAsLong(middle) < timeNs) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
