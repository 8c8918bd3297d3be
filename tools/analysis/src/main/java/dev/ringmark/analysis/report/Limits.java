package dev.ringmark.analysis.report;

/**
 * What a report may hold. Together they keep it within a heap of 256 MiB, and the page quick to open. Sizes are those of
 * {@link Row#bytes}.
 *
 * @param sampleBytes for all rows while they fit, and then for a sample of them
 * @param longestBytes for the longest spans, which are what a time line shows when zoomed out
 * @param slowestBytes for the slowest spans of each name, with what happened inside them; those of all names get half,
 *     and the listed requests twice as much
 * @param historyBytes for the latest rows of all threads, from which the inside of a slow span is taken
 * @param openBytes for the values of spans that have not ended
 * @param cells the counts over time of all threads together, and as many for all names; well above threads and names.
 *     Threads' states and the JVM's samples get shares of it.
 * @param threads those with counts of their own
 * @param names those with counts and a histogram of their own
 * @param paths the call paths in the page; four times as many are held while reading
 * @param losses the losses that are listed before neighbors are merged
 * @param pageBytes for the whole file
 */
record Limits(
        long sampleBytes,
        long longestBytes,
        long slowestBytes,
        long historyBytes,
        long openBytes,
        int cells,
        int threads,
        int names,
        int paths,
        int losses,
        int pageBytes) {
    /** The page stays under 20 MiB however a megabyte is counted. */
    static final Limits DEFAULT =
            new Limits(32 << 20, 8 << 20, 8 << 20, 16 << 20, 8 << 20, 400_000, 2000, 10_000, 60_000, 5000, 19_900_000);
}
