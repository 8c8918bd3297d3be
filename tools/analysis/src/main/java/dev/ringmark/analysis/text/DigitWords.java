package dev.ringmark.analysis.text;

/** Turns a number into eight ASCII digits at once, in a little-endian word: the first digit is its lowest byte. */
final class DigitWords {
    /** The least number that has more than eight decimal digits. */
    static final int DECIMAL_LIMIT = 100_000_000;

    private static final long ZEROS = 0x3030303030303030L;

    /** The four digits of each number that has no more. */
    private static final int[] FOUR_DIGITS = new int[10_000];

    static {
        for (int i = 0; i < FOUR_DIGITS.length; i++) {
            FOUR_DIGITS[i] = (int) ZEROS | i / 1000 | (i / 100 % 10) << 8 | (i / 10 % 10) << 16 | (i % 10) << 24;
        }
    }

    private DigitWords() {}

    static long decimal(long value) {
        int high = (int) value / 10_000;
        return FOUR_DIGITS[high] | (long) FOUR_DIGITS[(int) value - 10_000 * high] << Integer.SIZE;
    }

    static long hex(int value) {
        long spread = Integer.toUnsignedLong(value);
        spread = (spread | spread << 16) & 0x0000FFFF0000FFFFL;
        spread = (spread | spread << 8) & 0x00FF00FF00FF00FFL;
        spread = (spread | spread << 4) & 0x0F0F0F0F0F0F0F0FL;
        long letters = ((spread + 0x0606060606060606L) >>> 4) & 0x0101010101010101L;
        return Long.reverseBytes(spread + ZEROS + letters * ('a' - '0' - 10));
    }

    /** How many digits are left without leading zeros; at least one. */
    static int significant(long digits) {
        return Long.BYTES - (Long.numberOfTrailingZeros((digits ^ ZEROS) | 1L << 56) >>> 3);
    }
}
