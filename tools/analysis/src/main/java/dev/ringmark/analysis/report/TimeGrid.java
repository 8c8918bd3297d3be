package dev.ringmark.analysis.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Counts events over time in several series, without knowing the time range beforehand. Only cells with events are
 * stored. They start 1 ns wide, and all double in width whenever there are too many.
 */
final class TimeGrid {
    private static final int FIRST_CAPACITY = 4;

    private final List<Series> all = new ArrayList<>();
    private final int maxCells;
    private int cells;
    private int shift;

    TimeGrid(int maxCells) {
        this.maxCells = maxCells;
    }

    Series newSeries() {
        Series series = new Series();
        all.add(series);
        return series;
    }

    /** A cell's number is its time shifted right by this. */
    int shift() {
        return shift;
    }

    long cellNs() {
        return 1L << shift;
    }

    private void coarsen() {
        // Going well below the limit keeps this rare.
        while (cells > maxCells - maxCells / 4 && shift < Long.SIZE - 2) {
            shift++;
            cells = 0;
            for (Series series : all) {
                series.joinNeighbors();
                cells += series.size;
            }
        }
    }

    final class Series {
        private long[] numbers = new long[FIRST_CAPACITY];
        private long[] counts = new long[FIRST_CAPACITY];
        private int size;

        /** A time that goes back, as only a damaged trace has, counts in the latest cell. */
        void add(long timeNs) {
            long number = timeNs >> shift;
            if (size > 0 && number <= numbers[size - 1]) {
                counts[size - 1]++;
                return;
            }
            if (size == numbers.length) {
                fitCapacity();
            }
            numbers[size] = number;
            counts[size++] = 1;
            if (++cells > maxCells) {
                coarsen();
            }
        }

        int size() {
            return size;
        }

        long number(int cell) {
            return numbers[cell];
        }

        long count(int cell) {
            return counts[cell];
        }

        long total() {
            return Arrays.stream(counts, 0, size).sum();
        }

        private void joinNeighbors() {
            int kept = 0;
            for (int i = 0; i < size; i++) {
                long number = numbers[i] >> 1;
                if (kept > 0 && numbers[kept - 1] == number) {
                    counts[kept - 1] += counts[i];
                } else {
                    numbers[kept] = number;
                    counts[kept++] = counts[i];
                }
            }
            size = kept;
            if (numbers.length > 2 * size + FIRST_CAPACITY) {
                fitCapacity();
            }
        }

        private void fitCapacity() {
            int capacity = size + size / 2 + FIRST_CAPACITY;
            numbers = Arrays.copyOf(numbers, capacity);
            counts = Arrays.copyOf(counts, capacity);
        }
    }
}
