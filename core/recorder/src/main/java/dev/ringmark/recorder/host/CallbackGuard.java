package dev.ringmark.recorder.host;

import dev.ringmark.os.Parking;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Knows which threads are inside one callback, so that none enters twice and a closer can wait for the last to leave.
 * A thread takes the seat that its id picks, with one compare-and-set. If another sits there, it joins a counted crowd.
 *
 * @param slots the id of the thread in each, a cache line apart
 * @param state the size of the crowd, plus {@link #CLOSED}
 */
@SuppressWarnings("ArrayRecordComponent") // A record so that the JIT compiler takes its components for constants.
record CallbackGuard(long[] slots, AtomicInteger state, ThreadLocal<@Nullable Boolean> overflowed) {
    static final int SHUT_OUT = -1;

    private static final int OVERFLOWED = 0;
    private static final int CLOSED = Integer.MIN_VALUE;
    private static final long EMPTY = 0;
    private static final int STRIDE = 8;
    private static final int SLOTS = Integer.highestOneBit(
            Math.min(256, Math.max(16, 4 * Runtime.getRuntime().availableProcessors())));
    private static final long POLL_NS = TimeUnit.MICROSECONDS.toNanos(200);
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(long[].class);

    /** The first line stays empty, since it holds the array's length. */
    CallbackGuard() {
        this(new long[(SLOTS + 1) * STRIDE], new AtomicInteger(), new ThreadLocal<>());
    }

    /** Returns {@link #SHUT_OUT} if the gate is closed or this thread is inside; otherwise its place, for {@link #leave}. */
    int enter() {
        long thread = Thread.currentThread().getId();
        int slot = slotOf(thread);
        // Takes the seat and then reads the state, while close and await do the reverse: one of the two sees the other.
        boolean inSlot = SLOT.compareAndSet(slots, slot, EMPTY, thread);
        try {
            return inSlot && state.get() == 0 ? slot : enterWithCare(thread, slot, inSlot);
        } catch (VirtualMachineError noRoom) {
            // A plain store, since a call would overflow the stack again.
            if (inSlot) {
                slots[slot] = EMPTY;
            }
            throw noRoom;
        }
    }

    void leave(int place) {
        if (place == OVERFLOWED) {
            state.decrementAndGet();
            // Removing would need more stack than entering did, and make the next entry allocate.
            overflowed.set(null);
        } else {
            SLOT.setRelease(slots, place, EMPTY);
        }
    }

    /** Returns whether it was open. */
    boolean close() {
        int before;
        do {
            before = state.get();
        } while (!state.compareAndSet(before, before | CLOSED));
        return before >= 0;
    }

    boolean isOpen() {
        return state.get() >= 0;
    }

    /** After {@link #close}: waits until no other thread is inside, and returns false if the time runs out first. */
    boolean awaitEmpty(long timeoutNs) throws InterruptedException {
        long startNs = System.nanoTime();
        while (hasOthers()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (System.nanoTime() - startNs >= timeoutNs) {
                return false;
            }
            Parking.pause(POLL_NS);
        }
        return true;
    }

    private int enterWithCare(long thread, int slot, boolean inSlot) {
        if (inSlot) {
            if (isOpen() && !isOverflowed()) {
                return slot;
            }
            slots[slot] = EMPTY;
            return SHUT_OUT;
        }
        if (slots[slot] == thread || !isOpen() || isOverflowed()) {
            return SHUT_OUT;
        }
        overflowed.set(true);
        if (state.getAndIncrement() < 0) {
            leave(OVERFLOWED);
            return SHUT_OUT;
        }
        return OVERFLOWED;
    }

    private boolean hasOthers() {
        long thread = Thread.currentThread().getId();
        for (int slot = STRIDE; slot < slots.length; slot += STRIDE) {
            long sitting = (long) SLOT.getVolatile(slots, slot);
            if (sitting != EMPTY && sitting != thread) {
                return true;
            }
        }
        return (state.get() & ~CLOSED) > (isOverflowed() ? 1 : 0);
    }

    private boolean isOverflowed() {
        return overflowed.get() != null;
    }

    private static int slotOf(long thread) {
        return (((int) thread & (SLOTS - 1)) + 1) * STRIDE;
    }
}
