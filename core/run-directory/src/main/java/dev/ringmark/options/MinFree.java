package dev.ringmark.options;

import dev.ringmark.ring.ByteSizes;

/** How much of a file system traces must leave free: the smaller of that share and that many bytes. */
public record MinFree(double share, long bytes) {
    public static final MinFree DEFAULT = new MinFree(0.05, 1L << 30);
    public static final MinFree NONE = new MinFree(0, 0);

    /** Reads a size, or a percentage. */
    static MinFree parse(String text) {
        String given = text.strip();
        if (!given.endsWith("%")) {
            return given.equals("0") ? NONE : new MinFree(1, ByteSizes.parse(given));
        }
        String percent = given.substring(0, given.length() - 1).strip();
        if (!percent.matches("\\d{1,2}(\\.\\d{1,6})?")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a percentage below 100; write it like 10%, 2g or 0");
        }
        return new MinFree(Double.parseDouble(percent) / 100, Long.MAX_VALUE);
    }

    public long bytesOf(long totalBytes) {
        return Math.min(bytes, (long) (share * (double) totalBytes));
    }
}
