package dev.ringmark.ring;

/**
 * Lets one process ask another for something through two words of shared memory: the latest request number at offset 0,
 * and the last one served at 8. Concurrent requests are coalesced. It uses no atomic read-modify-write, since on a
 * truncated file that would crash a JDK 17 process.
 */
public final class SharedRequest {
    static final int BYTES = 2 * Long.BYTES;

    private final SharedBuffer words;

    SharedRequest(SharedBuffer words) {
        this.words = words;
    }

    /** Returns the number to pass to {@link #isServed}. */
    public long request() {
        long number = latest() + 1;
        words.putLongRelease(0, number);
        return number;
    }

    public boolean isServed(long number) {
        return words.getLongVolatile(Long.BYTES) - number >= 0;
    }

    public boolean isPending() {
        return words.getLongVolatile(Long.BYTES) != latest();
    }

    /** Read it before the work, and pass it to {@link #serve} afterwards. */
    public long latest() {
        return words.getLongVolatile(0);
    }

    public void serve(long number) {
        words.putLongRelease(Long.BYTES, number);
    }
}
