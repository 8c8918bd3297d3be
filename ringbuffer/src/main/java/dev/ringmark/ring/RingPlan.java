package dev.ringmark.ring;

import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * How a recording's memory is divided. A few large rings serve busy writers. Many small ones leave a ring free even
 * when hundreds of writers are descheduled while holding one. Neither count depends on the number of cores or threads.
 *
 * @param kernelCapacity of the {@link KernelRing}, which comes first and brings a {@link ThreadLog}; 0 for none
 */
public record RingPlan(int largeRings, int largeCapacity, int smallRings, int smallCapacity, int kernelCapacity) {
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

    /** The least that has packets of the largest size. */
    private static final int MIN_KERNEL_BYTES = 8 * MAX_PACKET_BYTES;

    public RingPlan {
        long rings = (long) largeRings + smallRings + Integer.signum(kernelCapacity);
        boolean valid = largeRings >= 0
                && smallRings >= 1
                && rings <= MAX_RINGS
                && Integer.bitCount(largeCapacity) == 1
                && Integer.bitCount(smallCapacity) == 1
                && smallCapacity >= MIN_BYTES
                && largeCapacity >= smallCapacity
                && (kernelCapacity == 0
                        || (Integer.bitCount(kernelCapacity) == 1 && kernelCapacity >= MIN_KERNEL_BYTES))
                && (long) largeRings * largeCapacity + (long) smallRings * smallCapacity + kernelCapacity <= MAX_BYTES;
        if (!valid) {
            throw new IllegalArgumentException(largeRings + " rings of " + largeCapacity + " bytes and " + smallRings
                    + " of " + smallCapacity + " are not a valid layout");
        }
    }

    public RingPlan(int largeRings, int largeCapacity, int smallRings, int smallCapacity) {
        this(largeRings, largeCapacity, smallRings, smallCapacity, 0);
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

    /** Gives up to a quarter to the kernel's events. Below 2 MiB, the whole exceeds {@code totalBytes}. */
    public static RingPlan withKernelRing(long totalBytes) {
        int kernel = Math.max(MIN_KERNEL_BYTES, Integer.highestOneBit((int) checkSize(totalBytes) / 4));
        RingPlan rest = forSize(Math.max(MIN_BYTES, totalBytes - kernel - ThreadLog.BYTES));
        return new RingPlan(rest.largeRings, rest.largeCapacity, rest.smallRings, rest.smallCapacity, kernel);
    }

    public int rings() {
        return kernelRings() + largeRings + smallRings;
    }

    /** 0 or 1, and so the number of the first large ring. */
    public int kernelRings() {
        return kernelCapacity == 0 ? 0 : 1;
    }

    public int fileBytes() {
        return offsetOf(rings()) + kernelRings() * ThreadLog.BYTES;
    }

    int capacityOf(int ring) {
        if (ring < kernelRings()) {
            return kernelCapacity;
        }
        return ring - kernelRings() < largeRings ? largeCapacity : smallCapacity;
    }

    int offsetOf(int ring) {
        int kernel = Math.min(ring, kernelRings());
        int large = Math.min(ring - kernel, largeRings);
        return RingFile.HEADER_BYTES
                + kernel * kernelCapacity
                + large * largeCapacity
                + (ring - kernel - large) * smallCapacity
                + ring * RingBufferDescriptor.TRAILER_LENGTH;
    }
}
