package dev.ringmark.daemon.kernel;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.ringmark.daemon.process.Libc;
import dev.ringmark.format.KernelEvents;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The ring buffer in which the kernel puts one CPU's records, in order of time. Not thread-safe. */
final class PerfBuffer implements AutoCloseable {
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private static final int HEAD_OFFSET = 1024;
    private static final int TAIL_OFFSET = 1032;

    private static final int RECORD_LOST = 2;
    private static final int RECORD_EXIT = 4;
    private static final int RECORD_FORK = 7;
    private static final int RECORD_SWITCH = 14;
    private static final int MISC_SWITCH_OUT = 1 << 13;
    private static final int MISC_SWITCH_OUT_PREEMPT = 1 << 14;

    /** More than the largest record together with a record of losses. With less room, the kernel may drop one. */
    private static final int FULL_MARGIN_BYTES = 128;

    /** What happened to a thread, and what it is from then on. */
    enum Kind {
        STARTED(KernelEvents.PREEMPTED),
        SWITCHED_IN(KernelEvents.RUNNING),
        PREEMPTED(KernelEvents.PREEMPTED),
        BLOCKED(KernelEvents.BLOCKED),
        ENDED(KernelEvents.BLOCKED);

        final byte state;

        Kind(byte state) {
            this.state = state;
        }
    }

    final int cpu;
    final int descriptor;

    /** The record that {@link #peek} has found. */
    Kind kind = Kind.ENDED;

    int pid;
    int thread;
    long timeNs;

    /** Whether it says the same as the one before, as happens for a thread that has two events. */
    boolean isRepeat;

    private final Pointer address;
    private final ByteBuffer memory;
    private final int dataOffset;
    private final int dataBytes;
    private long head;
    private long tail;
    private long releasedTail;
    private int recordBytes;
    private int previousThread;
    private Kind previousKind = Kind.ENDED;
    private long reportedLost;

    private PerfBuffer(int cpu, int descriptor, long address, int dataBytes) {
        this.cpu = cpu;
        this.descriptor = descriptor;
        this.address = new Pointer(address);
        this.dataBytes = dataBytes;
        dataOffset = Libc.getpagesize();
        memory = this.address.getByteBuffer(0, (long) dataOffset + dataBytes).order(ByteOrder.nativeOrder());
    }

    /** Takes a smaller size if other processes of this user have locked memory too. */
    static PerfBuffer open(PerfEvents events, int cpu, int wantedBytes) throws IOException {
        int descriptor = events.openBufferOwner(cpu);
        int page = Libc.getpagesize();
        int error = Libc.EPERM;
        for (int bytes = Math.max(page, wantedBytes);
                bytes >= page && (error == Libc.EPERM || error == Libc.ENOMEM);
                bytes /= 2) {
            long address = Libc.mmap(0, (long) page + bytes, Libc.PROT_READ_WRITE, Libc.MAP_SHARED, descriptor, 0);
            if (address != -1) {
                return new PerfBuffer(cpu, descriptor, address, bytes);
            }
            error = Native.getLastError();
        }
        Libc.close(descriptor);
        throw new IOException("the kernel refuses a buffer for perf events (" + Libc.strerror(error)
                + "): raise kernel.perf_event_mlock_kb or ulimit -l, or grant CAP_IPC_LOCK");
    }

    /** Makes the records that the kernel has written by now visible to {@link #peek}. */
    void refresh() {
        head = (long) LONGS.getAcquire(memory, HEAD_OFFSET);
    }

    /** Whether the kernel may have dropped a record, as of the last {@link #refresh}. */
    boolean isFull() {
        return head - releasedTail > dataBytes - FULL_MARGIN_BYTES;
    }

    /** How many more bytes the kernel could write, as of the last {@link #refresh}. */
    long room() {
        return dataBytes - (head - releasedTail);
    }

    /** Reads the next record into the fields, and returns false if there is none. */
    boolean peek() {
        while (tail < head) {
            int type = memory.getInt(at(0));
            int misc = memory.getShort(at(4));
            recordBytes = Short.toUnsignedInt(memory.getShort(at(6)));
            if (type == RECORD_SWITCH || type == RECORD_FORK || type == RECORD_EXIT) {
                pid = memory.getInt(at(8));
                thread = memory.getInt(at(type == RECORD_SWITCH ? 12 : 16));
                timeNs = memory.getLong(at(recordBytes - Long.BYTES));
                kind = kindOf(type, misc);
                isRepeat = thread == previousThread && kind == previousKind;
                return true;
            } else if (type == RECORD_LOST) {
                reportedLost += memory.getLong(at(16));
                previousThread = 0;
            }
            tail += recordBytes;
        }
        return false;
    }

    /** Moves past the record that {@link #peek} has found. */
    void advance() {
        tail += recordBytes;
        previousThread = thread;
        previousKind = kind;
    }

    /** Gives the records that were passed back to the kernel. Returns whether it had been full until then. */
    boolean release() {
        // Volatile, so that the head is read afterwards: a drop before this store then shows as a full buffer.
        LONGS.setVolatile(memory, TAIL_OFFSET, tail);
        head = (long) LONGS.getVolatile(memory, HEAD_OFFSET);
        boolean wasFull = isFull();
        releasedTail = tail;
        return wasFull;
    }

    /** The drops that the kernel has reported. It does so only with its next record on this CPU. */
    long reportedLost() {
        return reportedLost;
    }

    @Override
    public void close() {
        Libc.munmap(address, memory.capacity());
        Libc.close(descriptor);
    }

    private static Kind kindOf(int type, int misc) {
        if (type != RECORD_SWITCH) {
            return type == RECORD_FORK ? Kind.STARTED : Kind.ENDED;
        } else if ((misc & MISC_SWITCH_OUT) == 0) {
            return Kind.SWITCHED_IN;
        }
        return (misc & MISC_SWITCH_OUT_PREEMPT) == 0 ? Kind.BLOCKED : Kind.PREEMPTED;
    }

    /** Records are aligned to 8 bytes, so one may wrap around but none of its fields does. */
    private int at(int offset) {
        return dataOffset + ((int) (tail + offset) & (dataBytes - 1));
    }
}
