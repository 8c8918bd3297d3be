package dev.ringmark.ring;

import dev.ringmark.format.EventLayout;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * A circular log in which the service's threads say which kernel thread they are. Any number of them append. Entries
 * are never freed, so that a consumer that takes over finds them too.
 *
 * <pre>
 * offset  field                        written by the service
 *    0    entries claimed (64)         atomic add
 *  128    entries of 288 bytes, each:
 *      0  its number plus 1 (64)       0 first; then release, last
 *      8  time (64)
 *     16  Java thread id (32)
 *     20  kernel thread id (32)
 *     24  CPU or -1 (32)
 *     28  length of the name (32)
 *     32  name, in UTF-8
 * </pre>
 */
public final class ThreadLog {
    static final int ENTRIES = 4096;

    private static final int FIRST_ENTRY_OFFSET = 128;
    private static final int ENTRY_BYTES = 288;
    private static final int TIME_OFFSET = 8;
    private static final int JAVA_ID_OFFSET = 16;
    private static final int KERNEL_ID_OFFSET = 20;
    private static final int CPU_OFFSET = 24;
    private static final int NAME_LENGTH_OFFSET = 28;
    private static final int NAME_OFFSET = 32;

    static final int BYTES = FIRST_ENTRY_OFFSET + ENTRIES * ENTRY_BYTES;

    private final SharedBuffer memory;

    /** The entries that were claimed but not yet written at the last read. */
    private final Queue<Long> unfinished = new ArrayDeque<>();

    private long nextToRead;

    /**
     * A thread, which was on that CPU at that time, just before its first event.
     *
     * @param javaId its low 32 bits
     * @param kernelId in the service's PID namespace
     */
    public record Entry(long timeNs, int cpu, long javaId, int kernelId, String name) {}

    /** The file must have a {@link KernelRing}. */
    public ThreadLog(RingFile file) {
        memory = file.threadLogMemory();
    }

    /** Gives each entry that this object has not given before. For one thread at a time. */
    public void readNew(Consumer<Entry> reader) {
        long claimed = Math.max(0, memory.getLongVolatile(0));
        long oldest = Math.max(0, claimed - ENTRIES);
        for (long number = Math.max(nextToRead, oldest); number < claimed; number++) {
            unfinished.add(number);
        }
        nextToRead = claimed;
        for (int left = unfinished.size(); left > 0; left--) {
            long number = unfinished.remove();
            if (number >= oldest && number < claimed && !read(number, reader)) {
                unfinished.add(number);
            }
        }
    }

    /** Returns the entry's number. */
    long append(long timeNs, int cpu, long javaId, int kernelId, String name) {
        long number = memory.getAndAddLong(0, 1);
        int at = offsetOf(number);
        memory.putLongRelease(at, 0);
        // Pairs with the fence in read: whoever sees the new fields no longer sees the old number.
        VarHandle.storeStoreFence();
        memory.putLong(at + TIME_OFFSET, timeNs);
        memory.putInt(at + JAVA_ID_OFFSET, (int) javaId);
        memory.putInt(at + KERNEL_ID_OFFSET, kernelId);
        memory.putInt(at + CPU_OFFSET, cpu);
        int end = Utf8.put(memory.byteBuffer(), at + NAME_OFFSET, name, EventLayout.MAX_THREAD_NAME_BYTES);
        memory.putInt(at + NAME_LENGTH_OFFSET, end - at - NAME_OFFSET);
        memory.putLongRelease(at, number + 1);
        return number;
    }

    private boolean read(long number, Consumer<Entry> reader) {
        int at = offsetOf(number);
        if (memory.getLongVolatile(at) != number + 1) {
            return false;
        }
        byte[] name = new byte[memory.getInt(at + NAME_LENGTH_OFFSET) & EventLayout.MAX_THREAD_NAME_BYTES];
        memory.byteBuffer().get(at + NAME_OFFSET, name);
        Entry entry = new Entry(
                memory.getLong(at + TIME_OFFSET),
                memory.getInt(at + CPU_OFFSET),
                Integer.toUnsignedLong(memory.getInt(at + JAVA_ID_OFFSET)),
                memory.getInt(at + KERNEL_ID_OFFSET),
                new String(name, StandardCharsets.UTF_8));
        VarHandle.acquireFence();
        if (memory.getLongVolatile(at) == number + 1) {
            reader.accept(entry);
        }
        return true;
    }

    private static int offsetOf(long number) {
        return FIRST_ENTRY_OFFSET + (int) (number % ENTRIES) * ENTRY_BYTES;
    }
}
