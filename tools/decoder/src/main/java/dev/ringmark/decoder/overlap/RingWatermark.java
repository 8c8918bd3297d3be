package dev.ringmark.decoder.overlap;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How far one ring's events have been given, while the cursor merges several streams that hold them. */
@SuppressWarnings("ReferenceEquality") // A source is only a token.
final class RingWatermark {
    private long cycles;
    private long threadId;

    /** The other threads with an event at that time, which is rare. */
    private final Set<Long> otherThreads = new HashSet<>();

    /** Where all events of that time came from, or null if they came from several. */
    private @Nullable Object source;

    /** Only {@code source} may give events before that time. */
    RingWatermark(long cycles, @Nullable Object source) {
        this.cycles = cycles;
        this.source = source;
        threadId = Long.MIN_VALUE;
    }

    /** Whether the event is new. A source never repeats itself, so even a damaged one loses no event here. */
    boolean admits(Object from, long eventCycles, long eventThreadId) {
        if (eventCycles > cycles) {
            cycles = eventCycles;
            threadId = eventThreadId;
            source = from;
            if (!otherThreads.isEmpty()) {
                otherThreads.clear();
            }
            return true;
        }
        boolean fresh = eventCycles == cycles && eventThreadId != threadId && otherThreads.add(eventThreadId);
        if (from == source) {
            return true;
        }
        source = fresh ? null : source;
        return fresh;
    }
}
