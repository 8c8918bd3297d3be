package dev.ringmark.analysis.export;

import org.jspecify.annotations.Nullable;

/**
 * A span as a viewer shows it. Times count from the encoder's origin.
 *
 * @param endNs {@link #UNFINISHED} if it never ended
 * @param arguments from {@link TimelineEncoder#takeArguments}
 * @param outcome further arguments, which its end gave
 * @param flow the arrow that starts or ends at it, if any
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Slice(
        Track track,
        String name,
        long startNs,
        long endNs,
        Row row,
        byte[] arguments,
        byte[] outcome,
        @Nullable Flow flow) {
    static final long UNFINISHED = -1;

    /** One end of an arrow. The other end has the same id, and the outgoing one must start earlier. */
    record Flow(long id, boolean isOutgoing) {}

    /** Where a viewer draws it. */
    enum Row {
        /** On its thread's row, where it nests with the other slices. */
        THREAD,
        /** With its thread, though it may stick out of a span there, since JFR's clock differs a little. */
        WAITS,
        /** On the row of its thread's states, which {@link TimelineEncoder#stateRow} has described. */
        STATES,
        /** On a row of its process that has its name. */
        OWN;

        static Row of(boolean nests) {
            return nests ? THREAD : OWN;
        }
    }
}
