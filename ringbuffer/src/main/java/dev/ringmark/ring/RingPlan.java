package dev.ringmark.ring;

import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * How a recording's memory is divided. A few large rings serve busy writers. Many small ones leave a ring free even
 * when hundreds of writers are descheduled while holding one. Neither count depends on the number of cores or threads.
 */
public record RingPlan(int largeRings, int largeCapacity, int smallRings, int smallCapacity) {
    /** Half of Docker's default shared memory. */
    public static final long DEFAULT_BYTES = 32L << 20;

    /** One ring whose packets hold the longest text. */
    public static final int MIN_BYTES = 64 << 10;

    /** A mapping is addressed with an {@code int}. */
    public static final int MAX_BYTES = 1 << 30;

    /** Larger packets save nothing, and one packet's room in each ring is unusable. */
    public static final int MAX_PACKET_BYTES = 64 << 10;

    public static final int MAX_RINGS = 1024;
    private static final int SMALL_RINGS_WANTED = 256;
    private static final int SMALL_PER_LARGE = 8;

    public RingPlan {
        long rings = (long) largeRings + smallRings;
        boolean valid = largeRings >= 0
                && smallRings >= 1
                && rings <= MAX_RINGS
                && Integer.bitCount(largeCapacity) == 1
                && Integer.bitCount(smallCapacity) == 1
                && smallCapacity >= MIN_BYTES
                && largeCapacity >= smallCapacity
                && (long) largeRings * largeCapacity + (long) smallRings * smallCapacity <= MAX_BYTES;
        if (!valid) {
            throw new IllegalArgumentException(largeRings + " rings of " + largeCapacity + " bytes and " + smallRings
                    + " of " + smallCapacity + " are not a valid layout");
        }
    }

    public static long checkSize(long totalBytes) {
        if (totalBytes < MIN_BYTES || totalBytes > MAX_BYTES) {
            throw new IllegalArgumentException("a buffer size of " + ByteSizes.format(totalBytes) + " is not between "
                    + ByteSizes.format(MIN_BYTES) + " and " + ByteSizes.format(MAX_BYTES));
        }
        return totalBytes;
    }

    /** Divides at most {@code totalBytes}, about half of it into large rings. */
    public static RingPlan forSize(long totalBytes) {
        checkSize(totalBytes);
        int total = (int) totalBytes;
        int small = Math.max(MIN_BYTES, Integer.highestOneBit(total / 2 / SMALL_RINGS_WANTED));
        int large = small * SMALL_PER_LARGE;
        int largeRings = total / 2 / large;
        return new RingPlan(largeRings, large, (total - largeRings * large) / small, small);
    }

    public int rings() {
        return largeRings + smallRings;
    }

    public int fileBytes() {
        return offsetOf(rings());
    }

    int capacityOf(int ring) {
        return ring < largeRings ? largeCapacity : smallCapacity;
    }

    int offsetOf(int ring) {
        int large = Math.min(ring, largeRings);
        return RingFile.HEADER_BYTES
                + large * largeCapacity
                + (ring - large) * smallCapacity
                + ring * RingBufferDescriptor.TRAILER_LENGTH;
    }
}
