package dev.ringmark.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A CAS try-lock that gives a ring to one thread at a time. It is the superclass of {@link RingWriter}, so that its
 * state shares a cache line with the write position.
 */
public abstract class RingLock extends CacheLinePadding {
    /** The state in which a holder that failed leaves the ring. The next holder repairs it. */
    public static final int ABANDONED = 2;

    private static final int FREE = 0;
    private static final int HELD = 1;
    private static final VarHandle STATE = stateHandle();

    /**
     * Public so that a failing holder can store {@link #ABANDONED} without a call, which could overflow the stack
     * again. The CAS that takes the lock acquires what the last store here released: the writer's fields and the ring's
     * memory.
     */
    public volatile int state;

    RingLock() {}

    /** Makes the ring usable again after its holder failed part way. The caller holds it. */
    abstract void repair();

    final boolean tryTake() {
        return STATE.compareAndSet(this, FREE, HELD);
    }

    /** Reads before the CAS, so that skipping a held ring does not invalidate the holder's cache line. */
    final boolean tryTakeOrRepair() {
        int seen = state;
        if (seen == HELD || !STATE.compareAndSet(this, seen, HELD)) {
            return false;
        }
        if (seen == ABANDONED) {
            try {
                repair();
            } catch (Throwable failure) {
                state = ABANDONED;
                throw failure;
            }
        }
        return true;
    }

    final void release() {
        STATE.setRelease(this, FREE);
    }

    final boolean isFree() {
        return state == FREE;
    }

    final boolean isHeld() {
        return state == HELD;
    }

    private static VarHandle stateHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(RingLock.class, "state", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
