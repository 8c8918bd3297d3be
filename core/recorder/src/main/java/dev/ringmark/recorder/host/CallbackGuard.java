package dev.ringmark.recorder.host;

import dev.ringmark.os.Parking;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the threads that are inside one callback, to prevent re-entry and to let a closer wait for the last to leave.
 * A thread claims the slot for its id with one CAS. If another thread has that slot, it increments a shared overflow
 * count instead.
 *
 * @param slots the id of the thread in each slot, one slot per cache line
 * @param state the overflow count, plus {@link #CLOSED}
 */
@SuppressWarnings("ArrayRecordComponent") // A record, so that the JIT compiler constant-folds its components.
record CallbackGuard(long[] slots, AtomicInteger state, ThreadLocal<@Nullable Boolean> overflowed) {
    static final int REJECTED = -1;

    private static final int OVERFLOWED = 0;
    private static final int CLOSED = Integer.MIN_VALUE;
    private static final long EMPTY = 0;
    private static final int STRIDE = 8;
    private static final int SLOTS = Integer.highestOneBit(
            Math.min(256, Math.max(16, 4 * Runtime.getRuntime().availableProcessors())));
    private static final long POLL_NS = TimeUnit.MICROSECONDS.toNanos(200);
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(long[].class);

    /** The first cache line holds no slot, since the array's length is in it. */
    CallbackGuard() {
        this(new long[(SLOTS + 1) * STRIDE], new AtomicInteger(), new ThreadLocal<>());
    }

    /** Returns a token for {@link #leave}, or {@link #REJECTED} if the guard is closed or this thread is inside. */
    int enter() {
        long thread = Thread.currentThread().getId();
        int slot = slotOf(thread);
        // Writes the slot, then reads the state; close and awaitEmpty do the reverse, so one side sees the other.
        boolean inSlot = SLOT.compareAndSet(slots, slot, EMPTY, thread);
        try {
            return inSlot && state.get() == 0 ? slot : enterSlowPath(thread, slot, inSlot);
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
            // ThreadLocal.remove would need more stack than entering did, and make the next entry allocate.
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

    private int enterSlowPath(long thread, int slot, boolean inSlot) {
        if (inSlot) {
            if (isOpen() && !isOverflowed()) {
                return slot;
            }
            slots[slot] = EMPTY;
            return REJECTED;
        }
        if (slots[slot] == thread || !isOpen() || isOverflowed()) {
            return REJECTED;
        }
        overflowed.set(true);
        if (state.getAndIncrement() < 0) {
            leave(OVERFLOWED);
            return REJECTED;
        }
        return OVERFLOWED;
    }

    private boolean hasOthers() {
        long thread = Thread.currentThread().getId();
        for (int slot = STRIDE; slot < slots.length; slot += STRIDE) {
            long occupant = (long) SLOT.getVolatile(slots, slot);
            if (occupant != EMPTY && occupant != thread) {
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
