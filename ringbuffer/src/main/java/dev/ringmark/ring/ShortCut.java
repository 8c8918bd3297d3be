package dev.ringmark.ring;

import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The way into a {@link RingSet} in the commonest case: the event follows this thread's previous one in an open packet.
 * It is a record so that the JIT compiler takes its components for constants, and it calls no rare path, so that it
 * compiles small enough to be inlined.
 *
 * @param cpus null unless rings follow the CPU
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record ShortCut(Seat[] seats, Clock clock, @Nullable IntSupplier cpus) {
    /** Moving a thread to another CPU takes several times this long, so within it the CPU's number is not read again. */
    static final long SAME_CPU_NS = 1000;

    /** Takes a ring for one of {@link RingWriter}'s {@code append}s, or returns null and counts nothing. */
    public @Nullable RingWriter claim(int eventBytes) {
        // First, so that nothing else has to be saved across the call.
        long nowNs = clock.nowNs();
        Thread thread = Thread.currentThread();
        long threadId = thread.getId();
        Seat seat = Seat.of(seats, threadId);
        RingWriter ring = seat.ring;
        long gapNs = nowNs - seat.lastTimeNs;
        if (ring == null || gapNs <= 0 || !ring.mayTakeNext(eventBytes, threadId)) {
            return null;
        }
        if ((cpus != null && gapNs > SAME_CPU_NS && !ring.wasLastUsedOn(cpus.getAsInt())) || !ring.tryTake()) {
            return null;
        }
        try {
            if (ring.reserveNext(eventBytes, nowNs, threadId, thread.getName())) {
                seat.lastTimeNs = nowNs;
                return ring;
            }
            ring.release();
            return null;
        } catch (Throwable failure) {
            ring.state = RingWriter.ABANDONED;
            throw failure;
        }
    }
}
